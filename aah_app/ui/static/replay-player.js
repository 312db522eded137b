// Steps through what views/replay.py gives. It calls no server, so a saved page runs the same code.
import { renderSent, unpackSent } from "./replay-sent.js";
import { chip, el, fill, hashtag, renderEntry, renderHeading, renderResult, renderToolbox } from "./session.js";

const SPEEDS = [0.5, 1, 2, 4, 8];
const STEP_MS = 1600;
const ICONS = {
  first: "M5 5h2v14H5zM19 5v14L8 12z",
  back: "M15.5 4.5 17 6l-6 6 6 6-1.5 1.5L8 12z",
  play: "M8 5v14l11-7z",
  pause: "M7 5h4v14H7zM13 5h4v14h-4z",
  forward: "M8.5 4.5 7 6l6 6-6 6 1.5 1.5L16 12z",
  last: "M17 5h2v14h-2zM5 5v14l11-7z",
};

function icon(name) {
  const svgNode = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const [svg, path] = [svgNode("svg"), svgNode("path")];
  svg.setAttribute("viewBox", "0 0 24 24");
  path.setAttribute("d", ICONS[name]);
  return fill(svg, path);
}

// A click leaves the focus where it was, so that Space still plays.
const onmousedown = (event) => event.preventDefault();

/** Options: `step` to begin at; `onStep(step)`; `fetchSent(step)`; `actions` and `below` for the header; more `tabs`; `aliases` of keys. */
export class Player {
  constructor(view, { step = 0, onStep = () => {}, fetchSent = (at) => unpackSent(view.sent, at), actions, below, tabs = {}, tab, aliases = {} } = {}) {
    Object.assign(this, { view, onStep, fetchSent, aliases });
    this.steps = [...new Set(view.entries.map((entry) => entry.seq))];
    this.entries = view.entries.map((entry) => ({ seq: entry.seq, node: renderEntry(entry) }));
    this.tabs = { Toolbox: () => this.renderTools(), "What was sent": () => this.renderRequest(), ...tabs };
    this.tab = tab ?? "Toolbox";
    this.result = el(".replay-result", view.result && renderResult(view.result));
    this.scroller = el(".replay-transcript.card", { tabindex: 0, "aria-label": "Transcript" }, el(".transcript", this.entries.map(({ node }) => node)), this.result);
    this.tabBar = el(".replay-tabs", { role: "tablist" });
    this.pane = el(".replay-pane", { role: "tabpanel", onfocusin: () => this.pause() }); // a form must not move on under the typing
    this.node = el(
      ".replay-player",
      el("header.line", renderHeading(view.heading), view.tags.map((tag) => chip(hashtag(tag), "accent")), el(".line.push", actions)),
      view.caption && el("p", el("strong", view.caption.title), " · ", el("span.muted", view.caption.description)),
      view.heading.credit && el("p.small.muted", view.heading.credit),
      below,
      view.warning && el("p.banner.warn", { role: "alert" }, view.warning),
      this.renderTransport(),
      el(".replay-body", this.scroller, el("aside.replay-side.card", this.tabBar, this.pane)),
    );
    this.closing = new AbortController();
    document.addEventListener("keydown", (event) => this.onKey(event), { signal: this.closing.signal });
    this.renderTabs();
    this.goTo(step);
    requestAnimationFrame(() => this.reveal());
  }

  close() {
    this.closing.abort();
    this.pause();
  }

  get step() {
    return this.steps[this.index];
  }

  renderTransport() {
    const control = (name, label, onclick) => {
      return el("button.btn.replay-control", { type: "button", "aria-label": label, title: label, onclick, onmousedown }, icon(name));
    };
    const jump = (index) => (this.pause(), this.show(index));
    this.playButton = control("play", "Play (Space)", () => this.togglePlay());
    this.playButton.classList.add("primary");
    const oninput = () => jump(Math.floor(this.slider.value));
    this.slider = el("input", { type: "range", min: 0, max: this.steps.length, step: "any", "aria-label": "Step", oninput });
    const lastEntries = new Map(this.view.entries.map((entry) => [entry.seq, entry]));
    this.marks = [...lastEntries.values()].map(({ who, kind, tone }) => el(`i.${who}.${kind}.${tone}`));
    this.position = el("span.replay-position.small", { role: "status" });
    // Chosen with the mouse, the list would keep the arrow keys and Space for itself.
    let byKeys = false;
    const onkeydown = () => (byKeys = true);
    const onchange = () => (byKeys || this.speed.blur(), (byKeys = false));
    this.speed = el("select.field.small", { "aria-label": "Speed", onchange, onkeydown }, SPEEDS.map((speed) => el("option", { value: speed }, `${speed}×`)));
    this.speed.value = "1";
    return el(
      ".replay-transport.card",
      control("first", "First step (Home)", () => jump(0)),
      control("back", "Previous step (←)", () => jump(this.index - 1)),
      this.playButton,
      control("forward", "Next step (→)", () => jump(this.index + 1)),
      control("last", "Last step (End)", () => jump(Infinity)),
      el(".replay-scrubber", el(".replay-marks", { style: `--marks: ${this.marks.length}` }, this.marks), this.slider),
      this.position,
      this.speed,
    );
  }

  onKey(event) {
    const { target, key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey || target.closest?.("dialog, textarea, select, input:not([type=range])")) return;
    const index = { ArrowLeft: this.index - 1, ArrowRight: this.index + 1, Home: 0, End: Infinity }[this.aliases[key] ?? key];
    if (index !== undefined) {
      this.pause();
      this.show(index);
    } else if (key !== " " || target.closest?.("button, summary")) return;
    else if (!event.repeat) this.togglePlay();
    event.preventDefault();
  }

  togglePlay() {
    if (this.timer) return this.pause();
    this.labelPlay("pause", "Pause (Space)");
    const advance = () => {
      this.show(this.index === this.steps.length - 1 ? 0 : this.index + 1);
      if (this.index === this.steps.length - 1) this.pause();
      else this.timer = setTimeout(advance, STEP_MS / this.speed.value);
    };
    advance();
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = null;
    this.labelPlay("play", "Play (Space)");
  }

  labelPlay(name, label) {
    fill(this.playButton, icon(name)).setAttribute("aria-label", label);
    this.playButton.title = label;
  }

  /** An event with nothing to show of its own belongs to the step before it. */
  goTo(step) {
    this.show(this.steps.findLastIndex((seq) => seq <= step));
  }

  show(wanted) {
    const index = Math.max(0, Math.min(wanted, this.steps.length - 1));
    if (index === this.index) return;
    this.index = index;
    const { step, view } = this;
    for (const { seq, node } of this.entries) {
      node.hidden = seq > step;
      node.classList.toggle("current", seq === step);
    }
    this.marks.forEach((mark, at) => {
      mark.classList.toggle("ahead", at > index);
      mark.classList.toggle("current", at === index);
    });
    this.result.hidden = !view.result || index < this.steps.length - 1;
    this.slider.value = index + 0.5;
    this.slider.setAttribute("aria-valuetext", `Step ${step}`);
    this.position.textContent = `Step ${step} of ${this.steps.at(-1)}`;
    this.renderPane();
    this.reveal();
    this.onStep(step);
  }

  /** Down to the latest entry, but not past the beginning of a long one. */
  reveal() {
    const current = this.entries.find(({ seq }) => seq === this.step).node;
    this.scroller.scrollTop = Math.min(this.scroller.scrollHeight, current.offsetTop - 12);
  }

  renderTabs() {
    const choose = (name) => {
      this.tab = name;
      for (const tab of this.tabBar.children) tab.setAttribute("aria-selected", tab.textContent === name);
    };
    const onclick = (name) => () => (choose(name), this.renderPane());
    fill(this.tabBar, Object.keys(this.tabs).map((name) => el("button", { type: "button", role: "tab", onclick: onclick(name), onmousedown }, name)));
    choose(this.tab);
  }

  async renderPane() {
    const turn = (this.turn = {});
    let content;
    try {
      content = await this.tabs[this.tab](this.step);
    } catch (error) {
      content = el("p.banner.bad", { role: "alert" }, error.message);
    }
    if (turn === this.turn && content !== this.pane.firstChild) fill(this.pane, content);
  }

  renderTools() {
    if (!this.view.has_tools_on_record) return el("p.muted", "The file that this run came from does not record its tools or calls.");
    return renderToolbox(this.view.toolboxes.findLast((toolbox) => toolbox.from <= this.step).tools);
  }

  async renderRequest() {
    if (!this.view.has_tools_on_record) return el("p.muted", "The file that this run came from does not record its prompts.");
    const replied = this.view.requests.findLast((seq) => seq <= this.step);
    return replied === undefined ? el("p.muted", "The model has not replied yet. Step forward.") : renderSent(await this.fetchSent(replied));
  }
}

export function showSaved(view) {
  document.documentElement.classList.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);
  const wanted = () => Number(new URLSearchParams(location.hash.slice(1)).get("step")) || 0;
  const player = new Player(view, {
    step: wanted(),
    onStep: (step) => location.replace(`#step=${step}`),
    actions: el("span.small.muted", "An AAH replay · ← → to step, Space to play"),
  });
  addEventListener("hashchange", () => player.goTo(wanted()));
  document.body.append(player.node);
}
