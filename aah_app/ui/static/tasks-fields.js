// Form parts of the Tasks page.
import { el } from "./session.js";

let made = 0;

export function labelled(label, control, hint) {
  control.id ||= `tasks-field-${++made}`;
  return el(".tasks-field", el("label.small", { for: control.id }, label), control, hint && el("p.small.muted", hint));
}

export function select(options, value, onChange) {
  const node = el("select.field", options.map(([key, text]) => el("option", { value: key }, text)));
  node.value = value ?? options[0]?.[0] ?? "";
  node.addEventListener("change", () => onChange(node.value));
  return node;
}

export function text(value, onInput, { rows, placeholder } = {}) {
  const node = el(rows ? "textarea.field" : "input.field", { rows, placeholder, autocomplete: "off" });
  node.value = value ?? "";
  node.addEventListener("input", () => onInput(node.value));
  return node;
}

/** A list as one item on each line. */
export function lines(values, onInput, placeholder) {
  const read = (typed) => typed.split("\n").map((line) => line.trim()).filter(Boolean);
  return text((values ?? []).join("\n"), (typed) => onInput(read(typed)), { rows: Math.max(values?.length ?? 0, 1), placeholder });
}

/** A button that cannot be pressed again until its work is done. A double click is one press. */
export function action(label, work, kind = "") {
  const node = el(`button.btn.${kind}`, { type: "button" }, label);
  node.addEventListener("click", async (event) => {
    if (event.detail > 1) return;
    node.disabled = true;
    try {
      await work();
    } finally {
      node.disabled = false;
    }
  });
  return node;
}
