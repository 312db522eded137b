// The annotator's page: consent, then one button that leads to whatever is next.
import { Alerts } from "./annotate-alerts.js";
import { GradePanel } from "./annotate-grade.js";
import { SeatPanel } from "./annotate-seat.js";
import { singleClicks } from "./clicks.js";
import { button } from "./composer.js";
import { Draft, setPerson } from "./draft.js";
import { get, post } from "./http.js";
import { SessionPanel } from "./panel.js";
import { chip, el, fill } from "./session.js";
import { pressShortcut } from "./shortcuts.js";

const BASE = "/aah/annotate";
const POLL_MS = 2000;
const POLL_IN_SESSION_MS = 15000; // the session's own stream tells all that is urgent
const LOGGED_OUT = "You are logged out";
const OFFLINE = "The server cannot be reached. Nothing is lost; this page keeps trying.";

export const mount = (main) => new Desk(main);

function standing(desk) {
  if (desk.ready === "grade") return ["A session is ready to grade", "Read what the agent did, and say whether it passed."];
  if (desk.ready && desk.practising) return ["First, some practice", "It is not counted, so try things out."];
  if (desk.ready) return ["A session is ready for you", "Press Next when you have a minute."];
  if (desk.paused) return ["The study is paused", "This page will tell you when it goes on."];
  if (desk.practising || desk.done < desk.sessions) {
    return ["Your next session is being prepared", "This page will tell you when it is your turn."];
  }
  if (desk.grading_to_come) {
    return ["Nothing to do just now", "Grading opens as the others finish. Keep this page open, or come back later with your link."];
  }
  return ["All done. Thank you!", "Everything is saved, and you can close this page."];
}

const statusCard = (heading, text, action) =>
  el("section.card.stack.annotate-card.annotate-idle", { role: "status" }, el("h2.annotate-heading", heading), el("p.muted", text), action);

class Desk {
  constructor(main) {
    this.alerts = new Alerts();
    this.bar = el("header.annotate-bar.line");
    this.banner = el(".banner.bad.line.annotate-banner", { role: "alert", hidden: "" });
    this.stage = el("div");
    this.help = el("dialog.card.annotate-dialog");
    fill(main, el(".annotate.stack", this.bar, this.banner, this.stage, this.help));
    for (const kind of ["keydown", "pointerdown", "pointermove", "wheel"]) {
      addEventListener(kind, () => this.stillHere(), { passive: true });
    }
    addEventListener("keydown", (event) => this.shortcut(event));
    singleClicks(main);
    // The tabs of a browser share one login, so each tells the others when it has changed.
    this.tabs = new BroadcastChannel("aah-annotator");
    this.tabs.onmessage = () => this.refresh();
    this.tabs.postMessage("opened");
    this.poll();
  }

  async poll() {
    const isFollowing = this.panel instanceof SessionPanel && !this.trouble;
    if (!isFollowing || Date.now() - this.polled >= POLL_IN_SESSION_MS) {
      this.polled = Date.now();
      await this.refresh();
    }
    setTimeout(() => this.poll(), POLL_MS);
  }

  /** Answers may overtake each other, so only the latest request is heard. */
  async refresh() {
    const turn = (this.turn = {});
    try {
      const desk = await get(`${BASE}/desk`);
      if (turn !== this.turn) return;
      if (this.trouble) this.warn("");
      this.show(desk);
    } catch (error) {
      if (turn !== this.turn || (!error.status && this.panel instanceof SessionPanel)) return;
      if (error.status === 401 || error.status === 403) return this.showLoggedOut();
      this.warn(error.status ? error.message : OFFLINE);
      this.trouble = true;
    }
  }

  warn(text, ...actions) {
    this.trouble = false;
    fill(this.banner, el("span", text), actions);
    this.banner.hidden = !text;
  }

  async send(route, body) {
    try {
      await post(`${BASE}/${route}`, body);
    } catch (error) {
      return this.warn(error.message), false;
    }
    return true;
  }

  async next() {
    if (this.busy) return;
    this.busy = true;
    if (await this.send("next")) this.leave();
    await this.refresh();
    this.busy = false;
  }

  leave() {
    this.turn = null;
    this.panel?.close();
    this.panel = this.drawn = this.lost = this.wasYours = null;
    this.warn("");
  }

  async logOut() {
    if (!(await this.send("logout"))) return;
    this.showLoggedOut();
    this.tabs.postMessage("logged out");
  }

  showLoggedOut() {
    if (this.drawn === LOGGED_OUT) return;
    this.leave();
    this.help.close();
    Object.assign(this, { desk: null, barShape: null, drawn: LOGGED_OUT });
    document.title = "Logged out";
    fill(this.bar);
    fill(this.stage, statusCard(LOGGED_OUT, "Open your link to go on, or ask for a new one. What you had typed is kept for you alone."));
  }

  show(desk) {
    if (desk.person !== this.desk?.person) {
      this.leave();
      setPerson(desk.person);
    }
    const before = this.desk;
    this.desk = desk;
    this.drawBar();
    if (this.panel) return;
    document.title = desk.ready && desk.agreed ? `● Your turn · ${desk.title}` : desk.title;
    if (desk.claim && desk.agreed) return this.open(desk.claim);
    const shape = JSON.stringify([desk.agreed, desk.consent_digest, desk.agreed && standing(desk)]);
    if (shape === this.drawn) return;
    if (desk.ready && before?.agreed && !before.ready && this.drawn) this.alerts.ring("A session is ready for you.");
    this.drawn = shape;
    fill(this.stage, desk.agreed ? this.idleCard() : this.consentCard());
  }

  drawBar() {
    const { title, name, done, alone, sessions, graded, agreed, grading_to_come } = this.desk;
    const shape = JSON.stringify([title, name, done, sessions, graded, agreed, grading_to_come]);
    if (shape === this.barShape) return;
    this.barShape = shape;
    const grading = [graded && `${graded} graded`, grading_to_come && (graded ? "more to come" : "grading follows")].filter(Boolean).join(", ");
    const count = `${done} of ${sessions} sessions done${alone ? ` (${alone} needed no help)` : ""}${grading && ` · ${grading}`}`;
    fill(
      this.bar,
      el("h1", title),
      chip(name, "accent"),
      agreed && el("progress", { value: done, max: sessions || 1, "aria-label": "Your progress" }),
      agreed && el("span.small.muted", count),
      el(
        ".line.push",
        agreed && [this.alerts.toggle(), button("Instructions", () => this.showHelp(), { kind: "small" })],
        button("Log out", () => this.logOut(), { kind: "small" }),
      ),
    );
  }

  instructions() {
    const minutes = Math.max(1, Math.round(this.desk.claim_seconds / 60));
    return [
      el("h2.card-title", "Instructions"),
      el("p.entry-text", this.desk.instructions),
      el("p.small.muted", `A session is yours while you work on it. After ${minutes} min away, it may go to someone else.`),
      el("h2.card-title", "Consent"),
      el("p.entry-text", this.desk.consent),
    ];
  }

  showHelp() {
    fill(this.help, el(".stack", this.instructions(), el(".line", button("Close", () => this.help.close()))));
    this.help.showModal();
  }

  consentCard() {
    const agree = async () => (await this.send("consent", { digest: this.desk.consent_digest })) && this.refresh();
    return el(
      "section.card.stack.annotate-card",
      el("h2.annotate-heading", `Welcome, ${this.desk.name}`),
      this.instructions(),
      el(".line", button("I agree", agree, { kind: "primary" }), el("span.small.muted", "If you do not agree, just close this page.")),
    );
  }

  idleCard() {
    return statusCard(...standing(this.desk), this.desk.ready && button("Next", () => this.next(), { key: "N", kind: "primary" }));
  }

  open(claim) {
    const url = `${BASE}/sessions/${claim.session}`;
    document.title = this.desk.title;
    this.route = `sessions/${claim.session}`;
    this.lastSign = Date.now();
    const options = {
      url,
      practice: Boolean(claim.practice),
      side: this.problemCard(claim),
      onNext: () => this.next(),
      onRefusal: (error) => this.lose(error),
      onView: (view) => this.hear(view),
    };
    if (claim.job === "grade") this.panel = new GradePanel(claim.session, options);
    else if (claim.seated) this.panel = new SeatPanel(claim.session, options);
    else this.panel = new SessionPanel(claim.session, { ...options, nextLabel: "Next", canStop: false, canGrade: false });
    this.stage.className = this.desk.unasked_help ? "" : "asked-only";
    fill(this.stage, this.panel.node);
  }

  hear(view) {
    const yours = view.status === "waiting" || view.status === "ended";
    if (yours && this.wasYours === false && !document.hasFocus()) this.alerts.ring("It is your turn.");
    this.wasYours = yours;
    if (view.status === "ended") this.refresh();
  }

  /** The session stays on the page, with whatever was typed, until they move on. */
  lose(error) {
    if (error.status === 401 || error.status === 403) return this.showLoggedOut();
    this.lost = true;
    this.warn(`${error.message} Press Next to go on.`, button("Next", () => this.next(), { kind: "primary.small" }));
  }

  async stillHere() {
    const { panel } = this;
    if (!panel || this.lost || Date.now() - this.lastSign < Math.min(20, this.desk.claim_seconds / 5) * 1000) return;
    this.lastSign = Date.now();
    await post(`${BASE}/${this.route}/alive`).catch((error) => {
      if (error.status === 409 && panel === this.panel && !this.busy) this.lose(error);
    });
  }

  problemCard(claim) {
    const reason = el("textarea.field", { rows: 2, "aria-label": "What is wrong", placeholder: "What is wrong with this task?" });
    const draft = new Draft(`${claim.session}-flag`);
    reason.value = draft.text;
    reason.addEventListener("input", () => draft.update({ text: reason.value }));
    const thanks = el("p.banner.good.small", { hidden: "", role: "status" }, "Flagged. The researcher will see it.");
    const flag = (end) => async () => {
      thanks.hidden = !(await this.send(`${this.route}/flag`, { text: reason.value, end }));
      if (!thanks.hidden) (reason.value = ""), draft.update({ text: "" }), this.warn("");
    };
    const putBack = async () => (await this.send(`${this.route}/release`)) && (this.leave(), this.refresh());
    const small = { kind: "small" };
    return el(
      "details.card.annotate-problem",
      { open: draft.text ? "" : null },
      el("summary", "Something wrong?"),
      el(
        ".stack.small",
        reason,
        el(
          ".line",
          button("Flag", flag(false), small),
          claim.job === "work" && button("Flag and end", flag(true), small),
          !claim.practice && button(claim.job === "grade" ? "Skip" : "Put back", putBack, small),
        ),
        thanks,
      ),
    );
  }

  /** The session panel has shortcuts of its own. */
  shortcut(event) {
    if (this.help.open) return;
    if (this.panel instanceof GradePanel) this.panel.onKey(event);
    else if (!(this.panel instanceof SessionPanel)) pressShortcut(this.stage, event);
  }
}
