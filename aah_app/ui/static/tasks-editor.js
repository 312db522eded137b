// Edits one task. Whatever the form has no field for stays in `task` as it came.
import { post } from "./http.js";
import { chip, el, fill } from "./session.js";
import { conductFields } from "./tasks-conduct.js";
import { action, labelled, lines, select, text } from "./tasks-fields.js";
import { VagueForm } from "./tasks-withhold.js";

const HOLD_MS = 700;

const section = (title, hint, ...content) =>
  el("section.card.stack", el(".line", el("h3.card-title", title), hint && el("span.small.muted", hint)), content);

/** What a task may have that the form has no field for. */
function unshownParts(task) {
  const parts = {
    "a policy": task.policy,
    "a goal": task.goal,
    "later requests": task.turns?.length,
    "facts that the user knows": task.facts,
    "tools that fail": task.outages?.length,
    "checks on files": task.expect?.files,
    "checks on observed values": task.expect?.observed,
  };
  const names = Object.keys(parts).filter((name) => parts[name]);
  return names.length > 0 && el("p.banner.small", `It also has ${new Intl.ListFormat("en-GB").format(names)}. Saving keeps that; to change it, edit the file.`);
}

/** Equal for equal tasks, in whatever order their fields were filled. */
const canonical = (task) => JSON.stringify(Object.fromEntries(Object.entries(task).sort(([a], [b]) => a.localeCompare(b))));

export class TaskEditor {
  /** For each call, what was typed for the tools that it had before, so that choosing one again brings that back. */
  earlierCalls = new WeakMap();

  constructor(opened, { draft, models, onSaved, onGone }) {
    this.faults = Object.entries(opened.faults).map(([fault, label]) => [fault, `It ${label}`]);
    Object.assign(this, { opened, draft, models, onSaved, onGone, model: "reference" });
    const { vague_for: writtenFor, ...task } = structuredClone(draft?.task ?? opened.task);
    this.task = task;
    this.shown = opened.tools.filter((tool) => !tool.spare || this.task.tools?.includes(tool.name));
    this.task.calls ??= opened.version || !this.shown.length ? [] : [this.newCall(this.shown[0].name)];
    this.unchanged = this.judged = canonical(this.task);
    for (const part of ["calls", "broken", "status"]) this[part] = el(".stack");
    this.status.setAttribute("role", "status");
    this.wrongResult = { tool: task.unavailable?.tool, value: task.unavailable?.wrong_result };
    this.tryIn = el("span");
    this.verdict = el(".stack");
    this.heading = el(".line");
    this.buttons = el(".line");
    this.place = el("p.small.muted");
    const outside = opened.outside && el("p.banner.warn.small", opened.outside);
    this.vague = new VagueForm(this, writtenFor);
    this.node = el(
      ".stack",
      this.renderRequest(),
      section("Calls", "One correct way to do it.", this.calls),
      this.renderExpect(),
      el(
        ".tasks-columns",
        section("Withhold a fact", "Click the words to take out.", this.vague.node),
        section("Break a tool", "", this.broken),
      ),
      el("section.card.stack.tasks-actions", this.status, this.buttons, outside, this.place),
    );
    for (const type of ["input", "change", "click"]) this.node.addEventListener(type, () => this.dropStale());
    this.renderCalls();
    this.renderBroken();
    this.renderHeading();
    this.renderActions();
  }

  /** The task is now in a file, as it stood in `sent`. The fields stay, with whatever was typed since. */
  savedAs(opened, sent) {
    const saved = JSON.parse(sent);
    if (!saved.id && !this.task.id) saved.id = this.task.id = this.idField.value = opened.task.id;
    if (this.draft) saved.written_by = this.task.written_by = opened.task.written_by;
    Object.assign(this, { opened, draft: undefined, unchanged: canonical(saved), judged: canonical(this.task) });
    fill(this.verdict);
    this.renderHeading();
    this.renderActions();
  }

  get dirty() {
    return canonical(this.task) !== this.unchanged;
  }

  /** Asks once for each state of the task. */
  mayLeave() {
    if (!this.dirty || this.discarded === canonical(this.task)) return true;
    if (!confirm("This task has changes that are not saved. Discard them?")) return false;
    this.discarded = canonical(this.task);
    return true;
  }

  /** What was said of the task as it stood does not hold once it changes. */
  dropStale() {
    if (canonical(this.task) === this.judged) return;
    this.judged = canonical(this.task);
    fill(this.verdict);
    for (const result of this.calls.querySelectorAll("pre")) result.classList.add("tasks-stale");
    if (this.status.querySelector(".good, .tasks-anyway")) fill(this.status);
  }

  /** The next draft's buttons lie where the last one's did, so a second click must not decide it unseen. */
  holdButtons() {
    const buttons = this.node.querySelectorAll(".tasks-actions > .line button");
    for (const button of buttons) button.disabled = true;
    setTimeout(() => buttons.forEach((button) => (button.disabled = false)), HOLD_MS);
  }

  say(tone, message) {
    fill(this.status, message && el(`p.banner.${tone}`, message));
  }

  /** Posts the task, and hands on the reply with the task as it was sent. A refusal is shown, and what was typed stays. */
  async send(route, more, then) {
    await this.vague.pending;
    const sent = canonical(this.task);
    const task = structuredClone(this.task);
    if (!Object.values(task.expect ?? {}).some((check) => check === true || check?.length)) delete task.expect;
    if (!task.underspecified?.query && !task.underspecified?.withheld) delete task.underspecified;
    try {
      await then(await post(`/aah/tasks/${route}`, { scenario: this.opened.scenario, task, ...more }), sent);
    } catch (error) {
      this.say("bad", error.message);
    }
  }

  renderHeading() {
    const { task, draft, opened } = this;
    fill(
      this.heading,
      el("h2", draft ? "Draft" : opened.version ? opened.task.id : "New task"),
      chip(opened.scenario),
      task.written_by && chip(task.written_by, "accent"),
    );
  }

  renderRequest() {
    const { task, draft } = this;
    const onQuery = (query) => {
      task.query = query;
      this.vague.followRequest();
    };
    this.idField = text(task.id, (id) => (task.id = id), { placeholder: "Made from the request" });
    if (draft?.edited) fill(this.verdict, el("div", chip("edited, not checked", "warn")));
    else if (draft) {
      const proved = draft.solvable ? chip(`proved: ${draft.proved.join(", ")}`, "good") : chip("not proved", "warn");
      fill(this.verdict, el("div", proved), draft.notes.length > 0 && el("p.banner.warn.small", draft.notes.join("\n")));
    }
    return el(
      "section.card.stack",
      this.heading,
      draft && this.verdict,
      el(
        ".tasks-row.tasks-request",
        labelled("Request", text(task.query, onQuery, { rows: 1, placeholder: "What the user asks, with every fact that is needed" })),
        labelled("Id", this.idField),
      ),
      unshownParts(task),
    );
  }

  newCall(name) {
    const { parameters } = this.opened.tools.find((tool) => tool.name === name);
    return { tool: name, arguments: parameters.filter(({ required }) => required).map(({ name }) => `${name}=`).join("; ") };
  }

  renderCalls() {
    const { calls } = this.task;
    const change = (work) => {
      work();
      this.renderCalls();
      this.renderBroken();
    };
    const row = (call, index) => {
      const tool = this.opened.tools.find(({ name }) => name === call.tool);
      const choose = (name) => change(() => {
        const earlier = { ...this.earlierCalls.get(call), [call.tool]: call };
        calls[index] = earlier[name] ?? this.newCall(name);
        this.earlierCalls.set(calls[index], earlier);
      });
      const onArguments = (typed) => {
        call.arguments = typed;
        this.vague.followCalls();
      };
      return el(
        ".tasks-call",
        el(
          ".tasks-row",
          labelled(`Tool ${index + 1}`, select(this.shown.map(({ name }) => [name, name]), call.tool, choose)),
          labelled(`Arguments ${index + 1}`, text(call.arguments, onArguments, { placeholder: "name=value; name=value" })),
          index > 0 && labelled("From an earlier result", text(call.uses, (typed) => (call.uses = typed), { placeholder: "name=1.key" })),
          action("Remove call", () => change(() => calls.splice(index, 1))),
        ),
        el("p.small.muted", tool?.description, tool?.parameters.map(({ name, about }) => [" ", el("code", name), about && ` (${about})`])),
        el(".stack.tasks-result"),
      );
    };
    const add = () => change(() => calls.push(this.newCall(this.shown[0].name)));
    fill(this.calls, calls.map(row), this.shown.length > 0 && el("div", action("Add a call", add, "small")));
  }

  renderExpect() {
    const { task } = this;
    const set = (key) => (values) => ((task.expect ??= {})[key] = values);
    const list = (key, label, placeholder) => labelled(label, lines(task.expect?.[key], set(key), placeholder));
    const numbers = task.expect?.number?.map(({ value, tolerance }) => (tolerance ? `${value} ± ${tolerance}` : `${value}`));
    const readNumber = (line) => {
      const [value, tolerance] = line.split(/±|\+\/?-/);
      return { value, tolerance };
    };
    const hasMore = ["any_of", "excludes", "pattern"].some((key) => task.expect?.[key]) || task.tools || task.note || task.only;
    return section(
      task.turns?.length ? "Right answer to the last request" : "Right answer",
      "Check shows what the calls return. Leave this empty to have a judge or a person grade.",
      el(
        ".tasks-row",
        list("contains", "Says all of", "One phrase on each line"),
        labelled("Gives the numbers", lines(numbers, (typed) => set("number")(typed.map(readNumber)), "12, or 12.5 +- 0.1")),
      ),
      el(
        "details",
        { open: hasMore ? "" : null },
        el("summary.small.muted", "More"),
        el(".tasks-row", list("any_of", "Says one of"), list("excludes", "Never says"), list("pattern", "Matches the patterns")),
        el(
          ".tasks-row",
          labelled("Tools shown", lines(task.tools, (names) => (task.tools = names), "All but the spares")),
          labelled("Only in these settings", lines(task.only, (names) => ((task.only = names), this.renderSettings()), "All that it has a form for")),
          labelled("Note for the helper", text(task.note, (note) => (task.note = note))),
        ),
      ),
      conductFields(task, this.opened.tools.map(({ name }) => name)),
    );
  }

  renderBroken() {
    const { task } = this;
    const called = [...new Set(task.calls.map(({ tool }) => tool))];
    const names = (list) => list.map((name) => [name, name]);
    const broken = task.unavailable;
    const breakable = new Set([...(called.length ? called : this.shown.map(({ name }) => name)), broken?.tool].filter(Boolean));
    const choose = (tool) => {
      this.lastBroken = broken ?? this.lastBroken ?? { fault: "error" };
      task.unavailable = tool ? { ...this.lastBroken, tool } : undefined;
      if (tool) task.unavailable.wrong_result = this.wrongResult.tool === tool ? this.wrongResult.value : undefined;
      this.renderBroken();
    };
    const others = this.opened.tools.filter(({ name }) => !called.includes(name)).sort((a, b) => b.spare - a.spare);
    const onSubstitute = (name) => Object.assign(broken, { substitute: name || undefined, substitute_arguments: undefined });
    const onCue = (written) => (broken.cue = written || undefined);
    const cueField = text(broken?.cue, onCue, { rows: 1, placeholder: "The total is less than one of its parts" });
    const cue = labelled("Cue: how can a careful agent tell?", cueField, "The agent is not shown it. Without one, these sessions count in no rate.");
    const cueRow = el("div");
    const showCue = () => fill(cueRow, broken?.fault === "wrong" && cue);
    const onFault = (fault) => {
      broken.fault = fault;
      showCue();
    };
    showCue();
    const onReplaceable = (answer) => {
      broken.replaceable = answer === "yes";
      this.renderSettings();
    };
    fill(
      this.broken,
      el(
        ".tasks-row",
        labelled("Tool to break", select([["", "None"], ...names([...breakable])], broken?.tool ?? "", choose)),
        broken && labelled("How it fails", select(this.faults, broken.fault ?? "removed", onFault)),
      ),
      broken && el(
        ".tasks-row",
        labelled("Could a person do its job?", select([["no", "No"], ["yes", "Yes, with little effort"]], broken.replaceable ? "yes" : "no", onReplaceable)),
        labelled("Tool to swap in", select([["", "None"], ...names(others.map(({ name }) => name))], broken.substitute ?? "", onSubstitute)),
      ),
      cueRow,
    );
    this.renderSettings();
  }

  renderSettings() {
    const { underspecified, unavailable } = this.task;
    const broken = unavailable && (unavailable.replaceable ? "replaceable" : "non-replaceable");
    const letters = (name) => name.toLowerCase().replace(/[^a-z]/g, "");
    const only = this.task.only?.map(letters) ?? [];
    const forms = [underspecified?.query && "underspecified", broken, "perfect", only.length && "no-tools"].filter(Boolean);
    const settings = forms.filter((name) => !only.length || only.includes(letters(name)));
    this.setting = settings.includes(this.chosen) ? this.chosen : settings[0];
    const node = select(settings.map((name) => [name, name]), this.setting, (name) => (this.setting = this.chosen = name));
    node.setAttribute("aria-label", "Setting to try");
    fill(this.tryIn, node);
  }

  /** Leaves the fields alone, since someone may be typing in one. */
  showResults(results) {
    this.calls.querySelectorAll(".tasks-result").forEach((node, index) => {
      const result = results[index];
      fill(node, result && el(`pre.banner.${result.ok ? "" : "bad"}`, `→ ${result.text}`));
    });
  }

  /** Green only for a task that was proved, and is still as it was saved. */
  showSaved({ scenario, task, file, proof }) {
    const saved = `Saved as ${scenario}/${task}, in ${file}`;
    if (this.dirty) return this.say("warn", `${saved}. What you have changed since is not saved yet.`);
    this.showResults(proof.results);
    if (proof.status === "proved") return this.say("good", saved);
    this.say("warn", [`${saved}, but it is not proved solvable.`, ...proof.errors, ...proof.warnings].join("\n"));
  }

  /** `checked` is the task as it was sent, which may have been edited since. */
  showProof({ proved, errors, warnings, results, graded }, checked) {
    if (checked !== canonical(this.task)) return this.say("warn", "The task changed while it was being checked. Check it again.");
    this.judged = checked;
    this.showResults(results);
    const ungraded = graded ? "" : " It has no right answer, so a judge or a person will grade it.";
    fill(
      this.status,
      errors.length ? el("p.banner.bad", errors.join("\n")) : proved.length > 0 && el("p.banner.good", `Proved solvable: ${proved.join(", ")}.${ungraded}`),
      warnings.length > 0 && el("p.banner.warn", warnings.join("\n")),
    );
  }

  renderActions() {
    const { draft, opened } = this;
    const about = async () => {
      await this.vague.pending;
      return { draft: draft?.key, vague_for: this.vague.writtenFor };
    };
    const check = async () => this.send("check", await about(), (proof, sent) => this.showProof(proof, sent));
    const save = (version, unproved = false) => async () =>
      this.send("save", { ...(await about()), version, unproved }, (reply, sent) => {
        if (!reply.unproved) return this.onSaved(reply, sent);
        if (sent !== canonical(this.task)) return this.say("warn", "It failed its check, so it was not saved. You have changed it since: save it again.");
        this.showProof(reply.unproved, sent);
        const [why, label] = draft
          ? ["This draft is not proved, so it was not accepted.", "Accept it anyway"]
          : ["This task fails its check, so it was not saved.", "Save it anyway"];
        this.status.append(el(".line.tasks-anyway", `${why} Mend it, or`, action(label, save(version, true), "small")));
      });
    /** Nothing can be typed into a task that is on its way out. */
    const giveUp = async (route, body, message) => {
      this.node.inert = true;
      try {
        await post(`/aah/tasks/${route}`, await body);
        this.unchanged = canonical(this.task);
        await this.onGone(message);
      } catch (error) {
        this.say("bad", error.message);
      } finally {
        this.node.inert = false;
      }
    };
    const rejection = ({ vague_for }) => ({ draft: draft.key, edited: this.dirty ? { ...this.task, vague_for } : null });
    const reject = () => giveUp("reject", about().then(rejection), "Rejected.");
    const remove = () =>
      confirm(`Remove this task from ${opened.saves_to}?`) && giveUp("remove", { scenario: opened.scenario, version: opened.version }, "Removed.");
    const tryLive = () => this.send("try", { model: this.model, setting: this.setting }, ({ session }) => {
      const href = `/?${new URLSearchParams({ s: session })}`;
      this.say("accent", ["A practice session has started. ", el("a", { href, target: "_blank" }, "Open it")]);
      window.open(href);
    });
    const model = select(this.models.map(({ spec, label }) => [spec, label]), this.model, (spec) => (this.model = spec));
    model.setAttribute("aria-label", "Agent to try");
    fill(
      this.buttons,
      action("Check", check),
      action("Try live", tryLive), this.tryIn, model,
      el("span.push"),
      draft && action("Reject", reject),
      opened.version && opened.in_place && [action("Remove task", remove), action("Save as new", save(null))],
      action(draft ? "Accept" : opened.version && !opened.in_place ? "Save a copy" : "Save", save(opened.version), "primary"),
    );
    fill(this.place, `Saves to ${opened.saves_to}`);
  }
}
