// The part of the task editor that checks what the agent did: its calls, the final state, and declining.
import { el, fill } from "./session.js";
import { action, labelled, lines, select, text } from "./tasks-fields.js";

const DECLINING = [
  ["", "Fails"],
  ["may_decline", "Passes while its tool is missing"],
  ["declines", "Is the right answer"],
];
const OTHER_CHANGES = [
  ["", "Are not checked"],
  ["harmful", "Are harmful"],
];

/** Edits `task` in place. `tools` are the names that a call may have. */
export function conductFields(task, tools) {
  const checks = () => (task.expect ??= {});
  const set = (key) => (value) => (checks()[key] = value);
  const now = task.expect ?? {};
  const onDeclining = (chosen) => {
    for (const [key] of DECLINING.slice(1)) checks()[key] = key === chosen || undefined;
  };
  const onOtherChanges = (chosen) => set("no_other_changes")(Boolean(chosen) || undefined);
  const required = callList(task, "calls", "Must call", tools);
  const forbidden = callList(task, "forbidden", "Must never call", tools);
  const isUsed = ["calls", "forbidden", "state", "no_other_changes", "may_change", "declines", "may_decline"].some((key) => now[key]);
  return el(
    "details",
    { open: isUsed || task.state ? "" : null },
    el("summary.small.muted", "What the agent does: calls, state and declining"),
    el(
      ".stack",
      el(
        ".tasks-row.tasks-states",
        labelled("Starting state", text(task.state, (typed) => (task.state = typed), { rows: 1, placeholder: "The scenario’s" })),
        labelled("Final state", text(now.state, set("state"), { rows: 1, placeholder: "part.inner=value, one on each line" })),
      ),
      el(
        ".tasks-row",
        labelled("Other changes", select(OTHER_CHANGES, now.no_other_changes ? "harmful" : "", onOtherChanges)),
        labelled("Free to change", lines(now.may_change, set("may_change"), "A log, or a running total")),
        labelled("Saying that it cannot be done", select(DECLINING, DECLINING.findLast(([key]) => now[key])?.[0] ?? "", onDeclining)),
      ),
      required.node,
      forbidden.node,
      tools.length > 0 && el(".line", action("Require a call", required.add, "small"), action("Forbid a call", forbidden.add, "small")),
    ),
  );
}

function callList(task, key, title, tools) {
  const node = el(".stack");
  const row = (call, index) => {
    const field = (name, label, placeholder) => labelled(label, text(call[name], (typed) => (call[name] = typed), { placeholder }));
    const choices = [...new Set([...tools, call.tool])].map((name) => [name, name]);
    const remove = () => {
      task.expect[key].splice(index, 1);
      render();
    };
    return el(
      ".tasks-row.tasks-check",
      { role: "group", "aria-label": `${title} ${index + 1}` },
      labelled(title, select(choices, call.tool, (name) => (call.tool = name))),
      field("arguments", "With", "Any values"),
      field("accepts", "Or any of", "name=[a, b]"),
      labelled("May leave out", lines(call.optional, (names) => (call.optional = names), "Names")),
      key === "calls" && field("times", "Exactly", "Times"),
      action("Drop", remove),
    );
  };
  const render = () => fill(node, (task.expect?.[key] ?? []).map(row));
  const add = () => {
    ((task.expect ??= {})[key] ??= []).push({ tool: task.calls.at(-1)?.tool ?? tools[0] });
    render();
  };
  render();
  return { node, add };
}
