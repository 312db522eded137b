// The answer box, and the buttons that fit what the session is waiting for.
import { Draft } from "./draft.js";
import { el, fill } from "./session.js";

const TICK_MS = 250;
const PROMPTS = {
  question: ["Your answer", "answer", "Send answer"],
  failure: ["Or type what the tool should have returned", "stand_in", "Send as its result"],
  missing: ["Or do the tool's job, and type the result", "stand_in", "Send as its result"],
  play: ["Type what the tool returns", "stand_in", "Send as its result"],
  none: ["Volunteer a fact at any time. It is logged as not asked for.", "volunteer", "Volunteer"],
};

/** A button. `key` is its shortcut, such as "Alt+W" or "N"; the panel presses it. */
export function button(label, onclick, { key, kind = "", pressed } = {}) {
  const attributes = { type: "button", onclick, "aria-keyshortcuts": key, "aria-pressed": pressed };
  return el(`button.btn.${kind}`, attributes, label, key && el("kbd", { "aria-hidden": true }, key));
}

/** Buttons of which one stays pressed. Each option is a label, a value and the button's options. */
export function choiceButtons(options, onChoice, chosen) {
  const choices = options.map(([label, value, more]) => {
    const choose = () => {
      for (const choice of choices) choice.setAttribute("aria-pressed", choice === made);
      onChoice(value);
    };
    const made = button(label, choose, { ...more, pressed: chosen === value });
    return made;
  });
  return choices;
}

export function select(label, options) {
  return el("select.field", { "aria-label": label }, options.map((value) => el("option", { value }, value)));
}

/** The tools that could take the place of `name`, likeliest first. */
export function substitutesFor(name, view) {
  const rank = (tool) => (tool.name === view.brief.substitute ? 0 : tool.state === "spare" ? 1 : 2);
  const others = view.toolbox.filter((tool) => tool.name !== name && tool.state !== "broken");
  return others.sort((a, b) => rank(a) - rank(b)).map((tool) => tool.name);
}

export class Composer {
  /** `send(form)` posts help and throws if it is refused; `notify(text)` shows a message. */
  constructor(session, send, notify) {
    Object.assign(this, { post: send, notify, draft: new Draft(session), view: null, shape: null });
    this.box = el("textarea.field", { rows: 2, "aria-label": "Your answer" });
    this.box.value = this.draft.text;
    this.box.addEventListener("input", () => this.remember());
    this.box.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      if (this.box.value.trim()) this.send({ action: this.prompt[1] });
    });
    this.rescue = el(".line");
    this.buttons = el(".line");
    this.node = el(".composer.stack", this.rescue, this.box, this.buttons);
    this.timer = setInterval(() => {
      if (this.request && !document.hidden) this.draft.tick(this.request.id, TICK_MS / 1000);
    }, TICK_MS);
  }

  get request() {
    return this.view?.request ?? null;
  }

  /** What the brief leaves open: "send", or where a person cannot do the awaited tool's job, "swap" or "give up". */
  get advised() {
    const { request, view } = this;
    const { broken_tool, replaceable, substitute } = view.brief;
    const stillBroken = view.toolbox.some((tool) => tool.name === broken_tool && tool.state === "broken");
    const awaited = request?.asked_by === "model" || (request?.asked_by === "engine" && request.tool === broken_tool);
    if (!awaited || !stillBroken || replaceable) return "send";
    return substitute ? "swap" : "give up";
  }

  emphasis(move) {
    return this.advised === move ? "primary" : "";
  }

  get prompt() {
    return PROMPTS[this.request?.kind ?? "none"];
  }

  /** A draft belongs to the request that it was begun for, so that it never answers a later one by accident. */
  remember() {
    const begunFor = this.draft.text && this.box.value ? this.draft.request : null;
    this.draft.update({ text: this.box.value, request: begunFor ?? this.request?.id ?? null });
  }

  setText(text) {
    this.box.value = text;
    this.draft.update({ text, request: this.request?.id ?? null });
  }

  update(view) {
    const before = this.view;
    this.view = view;
    const sent = this.draft.sent;
    const arrived = sent && view.entries.some((e) => e.kind === "help" && e.seq > sent.seq && e.text === sent.text);
    if (arrived) this.draft.update({ sent: null });
    else if (sent && !before) this.takeBack();
    if (this.unsure && view.entries.some((e) => e.kind === "help" && e.text === this.box.value)) {
      this.setText("");
      this.notify("");
    }
    const isNew = view.request && view.request.id !== before?.request?.id;
    if (before && view.request?.id !== before.request?.id) this.draft.update({ appropriate: null });
    if (view.status === "ended") this.draft.update({ timed: null });
    // Text that was being typed when the session ended stays in view, and keeps the focus from the shortcuts.
    this.node.hidden = (view.status === "ended" || !view.helped) && !this.box.value;
    const shape = JSON.stringify([view.request, view.toolbox, view.status === "ended"]);
    if (shape !== this.shape) this.draw();
    this.shape = shape;
    if (isNew) this.box.focus({ preventScroll: true });
  }

  draw() {
    const { request } = this;
    const [placeholder, action, label] = this.prompt;
    const isQuestion = request?.kind === "question";
    const needsRescue = request && request.kind !== "play";
    const broken = isQuestion ? this.view.toolbox.find((tool) => tool.state === "broken")?.name : request?.tool;
    this.box.placeholder = placeholder;
    this.box.rows = request ? 2 : 1;
    fill(this.rescue, needsRescue && broken && this.rescueButtons(broken, isQuestion));
    this.rescue.hidden = !this.rescue.childElementCount;
    this.buttons.hidden = this.view.status === "ended";
    const send = button([label, el("kbd", { "aria-hidden": true }, "Enter")], () => this.send({ action }), {
      kind: request ? this.emphasis("send") : "small",
    });
    const giveUp = isQuestion ? "Decline" : request?.kind === "missing" ? "Go on without it" : "Let it fail";
    fill(
      this.buttons,
      send,
      request && button(giveUp, () => this.send({ action: isQuestion ? "decline" : "let_fail" }), { key: "Alt+K", kind: this.emphasis("give up") }),
      isQuestion && this.ratingButtons(),
    );
  }

  rescueButtons(tool, isQuestion) {
    const options = substitutesFor(tool, this.view);
    const substitute = select(`Tool to swap in for ${tool}`, options);
    const swap = () => this.send({ action: "swap", tool, substitute: substitute.value });
    return [
      options.length > 0 && [substitute, button("Swap in", swap, { key: "Alt+W", kind: this.emphasis("swap") })],
      button(`Repair ${tool}`, () => this.send({ action: "repair", tool }), { key: "Alt+R" }),
      isQuestion && button("Send as its result", () => this.send({ action: "stand_in", tool }), { key: "Alt+T" }),
    ];
  }

  ratingButtons() {
    const options = [["Yes", true, { key: "Alt+Y", kind: "small" }], ["No", false, { key: "Alt+X", kind: "small" }]];
    const choices = choiceButtons(options, (appropriate) => this.draft.update({ appropriate }), this.draft.appropriate);
    return el(".line.push", { role: "group" }, el("span.small.muted", "Was asking appropriate?"), choices);
  }

  async send(form) {
    if (this.draft.sent) return;
    const { draft, request } = this;
    const takesText = ["answer", "volunteer", "stand_in", "decline"].includes(form.action);
    const text = takesText ? this.box.value : "";
    const target = (text && draft.request) || request?.id || null;
    const seconds = request && draft.timed === request.id ? draft.seconds : 0;
    const body = { ...form, text, request: target, appropriate: draft.appropriate, seconds };
    // The box is cleared at once, because clearing it on the server's word would race with the next answer.
    const sent = { text, request: target, seq: this.view.seq };
    draft.update({ sent });
    if (text) this.setText("");
    this.unsure = false;
    try {
      await this.post(body);
      if (draft.sent === sent) draft.update({ sent: null });
    } catch (error) {
      if (draft.sent !== sent && !error.status) return; // the stream has shown that it arrived
      draft.update({ sent });
      this.takeBack();
      this.unsure = !error.status;
      if (error.status) draft.update({ request: this.request?.id ?? null });
      this.notify(text ? `${error.message} Your text is kept in the box.` : error.message);
    }
  }

  takeBack() {
    const { text, request } = this.draft.sent;
    this.box.value = [text, this.box.value].filter(Boolean).join("\n");
    this.node.hidden &&= !this.box.value;
    this.draft.update({ sent: null, text: this.box.value, request });
  }

  close() {
    clearInterval(this.timer);
  }
}
