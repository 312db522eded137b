// The presenter's side of the room: opening it, the join code, and the audience's suggestions.
import { button } from "./composer.js";
import { post } from "./http.js";
import { chip, el, fill } from "./session.js";

const POLL_MS = 1000;

export class Stage {
  constructor() {
    this.session = null;
    this.drawn = new Map();
    this.dialog = el("dialog.card.stage-dialog");
    this.button = button("Open to the room", () => (this.refresh(), this.dialog.showModal()));
    this.dialog.addEventListener("close", () => this.button.blur()); // or Space would open it again
    this.card = el("section.card.stage-card", { hidden: "" });
    this.problem = el("p.banner.bad", { role: "alert", hidden: "" });
    setInterval(() => !document.hidden && this.room?.open && this.refresh(), POLL_MS);
  }

  show(session) {
    this.session = session || null;
    this.refresh();
  }

  async act(route, body) {
    this.problem.hidden = true;
    await post(`/aah/stage/${route}`, body).catch((error) => {
      this.problem.textContent = error.message;
      this.problem.hidden = false;
    });
    this.refresh();
  }

  async refresh() {
    const room = await post("/aah/stage/show", { session: this.session }).catch(() => null);
    if (!room) return;
    this.room = room;
    this.button.textContent = room.open ? `Room ${room.code} · ${room.members} joined` : "Open to the room";
    this.card.hidden = !room.open;
    this.redraw(this.dialog, [room.code, room.addresses], () => (room.open ? this.invitation(room) : this.opener(room)));
    if (room.open) this.redraw(this.card, [room.topic, room.suggestions], () => this.suggestions(room));
    (this.dialog.open ? this.dialog : this.card).append(this.problem);
  }

  redraw(node, shown, draw) {
    const key = JSON.stringify(shown);
    if (this.drawn.get(node) !== key) fill(node, draw());
    this.drawn.set(node, key);
  }

  opener({ addresses }) {
    const label = ({ host, loopback, ...more }) => `${host} (${loopback ? "this computer only, to rehearse" : more.interface})`;
    const host = el("select.field", { "aria-label": "Network address" }, addresses.map((address) => el("option", { value: address.host }, label(address))));
    return el(
      ".stack",
      el("h2.tour-figure", "Open to the room"),
      el("p", "People on the same network can then join from their phones with a code, suggest answers and vote. They can do nothing else, and only what you send on reaches the agent."),
      el(".line", host, button("Open", () => this.act("open", { host: host.value }), { kind: "primary" }), button("Cancel", () => this.dialog.close())),
    );
  }

  invitation({ qr, url, code }) {
    return el(
      ".stage-invitation",
      el("img", { src: qr, alt: "QR code of the room's address" }),
      el(
        ".stack",
        el("p", "Scan it, or go to"),
        el("p.tour-figure.stage-url", url),
        el("p", "and type the code"),
        el("p.stage-code", code),
        el(".line", button("Back to the talk", () => this.dialog.close(), { kind: "primary" }), button("Close the room", () => this.act("close"))),
      ),
    );
  }

  suggestions({ topic, suggestions }) {
    const row = ({ id, text, votes, swaps }) =>
      el(
        ".line.stage-suggestion",
        chip(String(votes), "accent"),
        el("span.entry-text", text),
        button(swaps ? "Swap in" : "Send", () => this.act("send", { topic, suggestion: id }), { kind: "small.primary" }),
        el("button.btn.small", { type: "button", "aria-label": "Remove", title: "Remove", onclick: () => this.act("remove", { topic, suggestion: id }) }, "×"),
      );
    return [
      el("h2.card-title", "The room suggests"),
      suggestions.toSorted((a, b) => b.votes - a.votes).map(row),
      !suggestions.length && el("p.muted", topic ? "Nothing yet." : "The room can answer when the agent next needs help."),
    ];
  }
}
