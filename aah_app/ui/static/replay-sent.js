// One request to the model, in full.
import { chip, el } from "./session.js";

const asText = (value, indent) => (typeof value === "string" ? value : JSON.stringify(value, null, indent));

function renderMessage({ role, content, tool_calls: calls, tool_call_id: answers }) {
  return el(
    ".replay-message",
    el(".line", chip(asText(role), "accent"), answers && el("span.small.muted", `result of ${asText(answers)}`)),
    content && el("pre", asText(content)),
    Array.isArray(calls) && calls.map((call) => el("pre", asText(call))),
  );
}

const folded = (title, value) => el("details.replay-fold", el("summary.small", title), el("pre", asText(value, 2)));

function renderRewritten(prompt, index, all) {
  const { messages, reply, ...options } = prompt ?? {};
  return [
    el("h3.card-title", `Prompt ${index + 1} of ${all.length}`),
    Array.isArray(messages) && messages.map((message) => renderMessage(message ?? {})),
    folded("Options and constraints", options),
    el(".replay-message", chip("the model wrote", "good"), el("pre", asText(reply ?? ""))),
  ];
}

/** One request out of all that a saved page holds. */
export function unpackSent({ conversation, shared, requests }, step) {
  const request = requests[step];
  const { messages, tools } = shared[request.shared];
  return { ...request, tools, messages: [...messages, ...conversation.slice(0, request.turns)] };
}

export function renderSent({ step, model, sampling, messages, tools, rewritten }) {
  const request = [
    messages.map(renderMessage),
    tools.length ? tools.map((tool) => folded(`Tool: ${tool.name}`, tool)) : el("p.small.muted", "No tools were offered."),
    Object.keys(sampling).length > 0 && folded("Sampling", sampling),
  ];
  const title = el("p.small.muted", `Sent to ${model}, which replied at step ${step}.`);
  if (!Array.isArray(rewritten) || !rewritten.length) return el(".stack", title, request);
  return el(
    ".stack",
    title,
    rewritten.map(renderRewritten),
    el("details.replay-fold", el("summary.small", "The request that the adapter made these prompts from"), el(".stack", request)),
  );
}
