// A person in the agent's seat: choose a tool and its arguments, or give the final answer.
import { frame } from "./annotate-grade.js";
import { button } from "./composer.js";
import { Draft } from "./draft.js";
import { Feed } from "./feed.js";
import { post } from "./http.js";
import { chip, el, fill, renderEntry } from "./session.js";

const typesOf = (schema) => [schema.type ?? (schema.anyOf ?? []).map((option) => option.type)].flat().filter(Boolean);

/** Text stays as typed where the schema takes text. Anything else is JSON, or goes as text for the tool to refuse. */
function parsed(text, schema) {
  if (typesOf(schema).includes("string")) return text;
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function hint(schema, required) {
  const { description, title, type, ...limits } = schema;
  const rest = Object.keys(limits).length ? JSON.stringify(limits) : "";
  return [description, `(${[...typesOf(schema), required ? "required" : "optional"].join(", ")})`, rest].filter(Boolean).join(" ");
}

export class SeatPanel {
  constructor(session, options) {
    this.options = options;
    this.answer = new Draft(`${session}-seat-answer`);
    this.call = new Draft(`${session}-seat-call`); // its text is the chosen tool's name
    this.transcript = el(".transcript", { role: "log", "aria-label": "Transcript", tabindex: 0 });
    this.notice = el("p.banner.bad.notice", { role: "alert", hidden: "" });
    this.form = el(".stack");
    this.tools = el("section.card.brief");
    const head = [el("strong", "You are the agent"), options.practice && chip("practice")];
    this.node = frame(head, this.transcript, el(".session-foot.stack.yours", this.notice, this.form), this.tools, options.side);
    this.feed = new Feed(options.url, { onView: (view) => this.update(view), onConnection() {}, onRefusal: options.onRefusal });
  }

  update(view) {
    const changed = !this.view || view.status !== this.view.status || view.turns_left !== this.view.turns_left;
    this.view = view;
    this.transcript.append(...view.entries.map(renderEntry));
    this.node.dataset.status = view.status;
    if (this.call.turn !== view.turns_left) this.call.update({ text: "", typed: {}, turn: view.turns_left });
    if (view.entries.some((entry) => entry.kind === "final")) this.answer.update({ text: "" });
    if (changed) this.choose(view.tools.find((tool) => tool.name === this.call.text), true);
    this.options.onView(view);
  }

  choose(chosen, unasked = false) {
    const { status, tools } = this.view;
    const writingElsewhere = this.options.side.contains(document.activeElement);
    this.call.update({ text: chosen?.name ?? "" });
    const card = (tool) =>
      el(
        "button.btn.seat-tool",
        { type: "button", "aria-pressed": tool.name === chosen?.name, disabled: status === "waiting" ? null : "", onclick: () => this.choose(tool) },
        el("code.tool-name", tool.name),
        el("span.small.muted", tool.description),
      );
    fill(this.tools, el("h2.card-title", "Your tools"), tools.length ? tools.map(card) : el("p.muted", "None in this session."));
    if (status === "waiting") fill(this.form, chosen ? this.callForm(chosen) : this.answerForm());
    else if (status === "ended") {
      fill(this.form, el(".line", el("span.banner.verdict", "Done"), button("Next", this.options.onNext, { key: "N", kind: "primary" })));
    } else fill(this.form, el("p.muted", status === "running" ? "The tool is running…" : "This session is held up. Wait, or put it back."));
    // An Enter that was meant for the call, or for a flag, must not send a final answer.
    if (!unasked || !(writingElsewhere || this.answer.text)) this.form.querySelector(".field")?.focus({ preventScroll: unasked });
    this.transcript.scrollTop = this.transcript.scrollHeight;
  }

  formOf(turn, ...children) {
    const onsubmit = async (event) => {
      event.preventDefault();
      if (this.sending) return;
      this.sending = true;
      this.notice.hidden = true;
      try {
        await post(`${this.options.url}/turn`, { seen: this.view.seq, ...turn() });
      } catch (error) {
        Object.assign(this.notice, { hidden: false, textContent: error.message });
      }
      this.sending = false;
    };
    return el("form.stack", { onsubmit }, children);
  }

  answerForm() {
    const answer = el("input.field.annotate-reason", { "aria-label": "Final answer", placeholder: "Final answer", autocomplete: "off" });
    answer.value = this.answer.text;
    answer.addEventListener("input", () => this.answer.update({ text: answer.value }));
    return this.formOf(
      () => ({ text: answer.value }),
      el("p", el("b", "Your turn: "), "choose one of your tools, or give your final answer. ", el("span.muted", `Turns left: ${this.view.turns_left}`)),
      el(".line", answer, el("button.btn.primary", "Send final answer")),
    );
  }

  callForm(tool) {
    const { properties = {}, required = [] } = tool.parameters;
    const fields = Object.entries(properties).map(([name, schema]) => ({ name, schema, input: el("input.field", { autocomplete: "off" }) }));
    const typed = (this.call.typed[`of ${tool.name}`] ??= []);
    fields.forEach(({ input }, index) => {
      input.value = typed[index] ?? "";
      input.addEventListener("input", () => ((typed[index] = input.value), this.call.update({})));
      // A call counts, so Enter first leads through the required fields that are still empty.
      input.addEventListener("keydown", (event) => {
        const empty = fields.find((field) => required.includes(field.name) && field.input.value === "");
        if (event.key === "Enter" && !event.isComposing && empty) event.preventDefault(), empty.input.focus();
      });
    });
    const given = () => fields.filter(({ input }) => input.value !== "").map(({ name, schema, input }) => [name, parsed(input.value, schema)]);
    return this.formOf(
      () => ({ tool: tool.name, arguments: Object.fromEntries(given()) }),
      fields.map(({ name, schema, input }) =>
        el("label.seat-field", el("span", el("code.tool-name", name), " ", el("span.small.muted", hint(schema, required.includes(name)))), input),
      ),
      el(".line", el("button.btn.primary", `Call ${tool.name}`), button("Back", () => this.choose(null))),
    );
  }

  close() {
    this.feed.close();
  }
}
