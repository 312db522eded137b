// The presenter's side of the room: opening it, the join code, and the audience's suggestions.
import { button } from "./composer.js";
import { post } from "./http.js";
import { el, fill } from "./session.js";
import { Suggestions } from "./stage-suggestions.js";

const POLL_MS = 1000;

export class Stage {
  constructor() {
    this.session = this.staged = null;
    this.asked = this.heard = 0;
    this.drawn = new Map();
    // Keys pressed in the dialog are not for the page behind it.
    this.dialog = el("dialog.card.stage-dialog", { onkeydown: (event) => event.stopPropagation() });
    this.button = button("Open to the room", () => (this.refresh(), this.dialog.showModal()));
    this.dialog.addEventListener("close", () => this.button.blur()); // or Space would open it again
    this.card = el("section.card.stage-card", { hidden: "" });
    this.suggestions = new Suggestions((route, body) => this.act(route, body));
    this.problem = el("p.banner.bad", { role: "alert", hidden: "" });
    const farewell = () => new Blob([JSON.stringify({ session: this.staged })], { type: "application/json" });
    addEventListener("pagehide", () => this.staged && navigator.sendBeacon("/aah/stage/leave", farewell()));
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

  /** A window replaces only what it has put on the stage itself, so two windows do not take turns. */
  async refresh(replacing = this.staged) {
    const { session } = this;
    const turn = ++this.asked;
    const room = await post("/aah/stage/show", { session, replacing }).catch(() => null);
    if (!room || turn < this.heard) return;
    this.heard = turn;
    this.room = room;
    this.staged = room.session === session ? session : null;
    const elsewhere = Boolean(room.session) && room.session !== session;
    this.button.textContent = room.open ? `Room ${room.code} · ${room.members} joined` : "Open to the room";
    this.card.hidden = !room.open;
    this.redraw(this.dialog, [room.code, room.addresses], () => (room.open ? this.invitation(room) : this.opener(room)));
    this.redraw(this.card, elsewhere, () => [el("h2.card-title", "The room suggests"), elsewhere ? this.elsewhere() : this.suggestions.node]);
    if (room.open) this.suggestions.update(room);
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

  elsewhere() {
    const takeStage = button("Show this one to the room", () => this.refresh(this.room.session), { kind: "small" });
    return el(".stack", el("p.muted", "The phones follow the session in another window."), el(".line", takeStage));
  }
}
