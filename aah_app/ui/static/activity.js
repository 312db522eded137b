// Draws what views/activity.py gives: the reply that is being written, and what the wait is.
import { el } from "./session.js";

/** Its nodes stay, and only their text changes, so that ten updates a second disturb no selection or click. */
export class Activity {
  constructor() {
    this.clock = el("span.turn-clock", { "aria-hidden": true });
    this.reasoning = el(".entry-text.thought");
    this.text = el(".entry-text");
    this.title = el("span.entry-title");
    this.reply = el("article.entry.agent.writing", { hidden: "", "aria-hidden": true }, el(".entry-head", this.title), this.reasoning, this.text);
  }

  update(activity) {
    const { clock = "", written = "", reasoning = "" } = activity ?? {};
    const shown = [[this.clock, clock], [this.reasoning, reasoning], [this.text, written], [this.title, written ? "The agent writes" : "The agent reasons"]];
    for (const [node, text] of shown) {
      if (node.textContent !== text) node.textContent = text;
      node.hidden = !text;
    }
    this.reply.hidden = !written && !reasoning;
    this.reasoning.scrollTop = this.reasoning.scrollHeight;
  }
}
