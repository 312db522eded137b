// The paged list of sessions. Its filters live in the URL, so that any figure can link to its sessions.
import { get } from "./http.js";
import { address, options, outcomeChip, realNamesBox } from "./replay-parts.js";
import { inQueue, nextDoubtful } from "./replay-queue.js";
import { chip, el, fill, hashtag } from "./session.js";

const MENUS = { model: "Any model", setting: "Any setting", noise: "Any noise", outcome: "Any outcome", cause: "Any cause", doubtful: "Any certainty", helper_name: "Any annotator", origin: "Any origin", tag: "Any tag" };
const OUTCOMES = ["pass", "fail", "unscored"];
const OF_VERDICT = ["doubtful", "outcome", "passed", "cause", "grader", "standing", "before"];
const TYPING_MS = 250;

const filters = () => new URLSearchParams([...new URLSearchParams(location.search)].filter(([key]) => !key.startsWith("__") && !["step", "names"].includes(key)));
const when = (time) => (time ? new Date(time * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }) : "");

function describe(key, values) {
  const words = ["help", "guard", "unasked"].includes(key) ? { 0: "no", 1: "yes" } : {};
  const said = values.map((value) => words[value] ?? (value || "none")).join(", ");
  return `${key.replace(/^not_/, "").replaceAll("_", " ")}: ${key.startsWith("not_") ? "not " : ""}${said}`;
}

export class SessionList {
  /** `link(url, selector, ...children)` makes a link within the page. */
  constructor(link, upload) {
    this.link = link;
    this.picked = new Set();
    this.choices = { outcome: OUTCOMES, doubtful: { 1: "doubtful", 0: "not doubtful" } };
    let typing;
    const oninput = () => (clearTimeout(typing), (typing = setTimeout(() => this.set("q", this.search.value), TYPING_MS)));
    this.search = el("input.field.replay-search", { type: "search", placeholder: "Search texts, notes and tags", "aria-label": "Search", oninput });
    this.menus = Object.entries(MENUS).map(([key, label]) =>
      el("select.field", { name: key, "aria-label": label.slice(4), onchange: ({ target }) => this.set(key, target.value) }),
    );
    const chooser = el("input", { type: "file", multiple: "", hidden: "", onchange: () => upload([...chooser.files]).finally(() => (chooser.value = "")) });
    this.downloader = el("button.btn", { title: "Every session that matches, on all pages, as one file", onclick: () => this.download() }, "Download");
    this.names = realNamesBox();
    this.problem = el("p.banner.bad", { role: "alert", hidden: "" });
    this.queue = el(".line.banner.warn", { hidden: "" });
    this.others = el(".line.replay-filters");
    this.body = el(".card.replay-list");
    this.count = el("span.small.muted.push.replay-count", { role: "status" });
    this.pager = el(".line");
    this.comparing = el(".line");
    this.node = el(
      ".stack.replay-browser",
      el(".line.replay-toolbar", this.search, this.menus, el(".line", this.downloader, this.names.node, el("button.btn", { onclick: () => chooser.click() }, "Upload")), chooser),
      this.problem,
      this.others,
      this.queue,
      this.body,
      el(".line", this.comparing, this.count, this.pager),
    );
  }

  async open() {
    this.search.value = filters().get("q") ?? "";
    const listed = this.refresh();
    Object.assign(this.choices, await get("/aah/replay/choices").catch(() => ({})));
    this.renderFilters();
    await listed;
  }

  set(key, value) {
    if (!this.node.isConnected) return;
    const url = new URL(location);
    url.searchParams.delete("before");
    if (value) url.searchParams.set(key, value);
    else url.searchParams.delete(key);
    history.replaceState(null, "", url);
    this.refresh();
  }

  async refresh() {
    const turn = (this.turn = {});
    const query = filters();
    sessionStorage.setItem("aah-replay-list", location.search);
    this.renderFilters();
    this.renderComparing();
    this.problem.hidden = true;
    this.queue.hidden = true;
    fill(this.count);
    const page = await get("/aah/replay/sessions", query).catch((error) => ({ error }));
    if (turn !== this.turn) return;
    this.downloader.disabled = !page.rows?.length;
    if (page.error) return fill(this.pager), fill(this.body, el("p.banner.bad", { role: "alert" }, page.error.message));
    fill(this.body, page.rows.length ? this.renderTable(page.rows) : this.renderEmpty(query));
    this.body.scrollTop = 0;
    const paged = query.has("before");
    query.delete("before");
    this.offerQueue(query, turn);
    this.showCount(query, page.rows.length, turn);
    fill(
      this.pager,
      paged && this.link(address("/replay", query), "a.btn.small", "Newest"),
      paged && history.state?.fromList && el("button.btn.small", { onclick: () => history.back() }, "← Newer"),
      page.older !== null && this.link(address("/replay", [...query, ["before", page.older]]), "a.btn.small", "Older →"),
    );
  }

  async showCount(query, shown, turn) {
    const { sessions } = await get("/aah/replay/count", query).catch(() => ({}));
    if (turn !== this.turn || !sessions) return;
    fill(this.count, `${shown < sessions ? `${shown} of ` : ""}${sessions.toLocaleString("en")} session${sessions === 1 ? "" : "s"}`);
  }

  async offerQueue(query, turn) {
    if (query.get("doubtful") !== "1") return;
    const { next, others } = await nextDoubtful(query).catch(() => ({}));
    if (turn !== this.turn || !next) return;
    const start = this.link(inQueue(next, query), "a.btn.primary.small", "Settle them one by one");
    fill(this.queue, el("span", `The checks are unsure of ${others.toLocaleString("en")} verdict${others === 1 ? "" : "s"}.`), start).hidden = false;
  }

  /** A download cannot say why it failed, so the server is asked first. */
  async download() {
    if (this.search.value !== (filters().get("q") ?? "")) this.set("q", this.search.value);
    const query = filters();
    try {
      await get("/aah/replay/recordings/check", query);
      el("a", { href: address("/aah/replay/recordings", [...query, ...this.names.query()]), download: "" }).click();
    } catch (error) {
      fill(this.problem, error.message).hidden = false;
    }
  }

  renderFilters() {
    const query = filters();
    const inMenu = (key) => key in MENUS && query.getAll(key).length === 1 && query.get(key) !== "";
    for (const menu of this.menus) {
      const chosen = inMenu(menu.name) ? query.get(menu.name) : "";
      const known = this.choices[menu.name] ?? [];
      const labels = new Map(Array.isArray(known) ? known.map((value) => [value, value]) : Object.entries(known));
      if (chosen && !labels.has(chosen)) labels.set(chosen, chosen);
      options(menu, [["", MENUS[menu.name]], ...labels]).value = chosen;
      menu.classList.toggle("set", Boolean(chosen));
    }
    const keys = [...new Set(query.keys())].filter((key) => key !== "before");
    const remover = (key) =>
      el("button.btn.small", { title: "Remove this filter", onclick: () => this.set(key, "") }, `${describe(key, query.getAll(key))} ×`);
    const others = keys.filter((key) => key !== "q" && !inMenu(key));
    fill(this.others, others.map(remover), keys.length > 0 && this.link("/replay", "a.small", "Clear filters")).hidden = !keys.length;
  }

  renderEmpty(query) {
    if (query.get("doubtful") === "1") {
      // A rate over sessions that were chosen by their verdict would mean nothing.
      const kept = [...query].filter(([key]) => !OF_VERDICT.includes(key.replace(/^not_/, "")));
      const results = el("a", { href: address("/results", kept) }, "See the results");
      return el(".replay-empty", el("h2", "Nothing is left to settle here"), el("p", results, " · ", this.link(address("/replay", kept), "a", "See the sessions")));
    }
    if (query.size) return el(".replay-empty", el("h2", "No session matches"), el("p.muted", "Loosen a filter, or search for fewer words."));
    return el(
      ".replay-empty",
      el("h2", "No sessions yet"),
      el("p.muted", "Start one on the ", el("a", { href: "/" }, "Live page"), ", drop a recording here, or run ", el("code", "aah import PATH"), "."),
    );
  }

  renderTable(rows) {
    const head = ["", "Outcome", "Request", "Model", "Setting", "Noise", "Helper", "When"];
    return el("table", el("thead", el("tr", head.map((text) => el("th", text)))), el("tbody", rows.map((row) => this.renderRow(row))));
  }

  renderRow(row) {
    const pick = el("input", { type: "checkbox", "aria-label": "Pick to compare", value: row.id, onchange: () => this.pick(row.id, pick.checked) });
    pick.checked = this.picked.has(row.id);
    const helper = row.helper === "human" && row.helper_name ? row.helper_name : row.helper;
    const model = `${/^reference(:|$)/.test(row.model) ? `${row.model} (scripted)` : row.model}${row.guard ? " + guard" : ""}`;
    const query = filters();
    query.delete("before");
    const why = row.cause ?? (row.ending !== "answered" && row.ending?.replace("_", " "));
    return el(
      "tr",
      el("td", pick),
      el("td", el(".replay-tight", outcomeChip(row), row.doubt && [" ", chip("doubtful", "warn")]), why && el(".small.muted.replay-tight", why)),
      el(
        "td.replay-request",
        this.link(query.get("doubtful") === "1" ? inQueue(row.id, query) : address("/replay", { s: row.id }), "a", row.title || row.query.slice(0, 300) || row.id),
        row.doubt && el(".small", { title: row.doubt }, row.doubt),
        el(".small.muted", row.task, " ", chip(row.origin), row.tags.map((tag) => [" ", this.link(address("/replay", { tag }), "a.chip.accent", hashtag(tag))])),
      ),
      el("td", model, el(".small.muted.replay-tight.replay-weights", { title: row.weights }, row.weights.split(/[/\\]/).at(-1))),
      el("td.replay-tight", row.setting, row.fault && el(".small.muted", `fault: ${row.fault}`)),
      el("td", row.noise),
      el("td", helper, row.behaviour && el(".small.muted", row.behaviour)),
      el("td.small.muted.replay-tight", when(row.created)),
    );
  }

  pick(id, chosen) {
    if (chosen) this.picked = new Set([...this.picked, id].slice(-2));
    else this.picked.delete(id);
    for (const box of this.body.querySelectorAll("input")) box.checked = this.picked.has(box.value);
    this.renderComparing();
  }

  renderComparing() {
    const [a, b] = this.picked;
    const hint = el("span.small.muted", a ? "Tick one more session to compare, on any page." : "Tick two sessions to compare them.");
    fill(this.comparing, b ? el("a.btn.primary.small", { href: address("/compare", { a, b }) }, "Compare the two") : hint);
  }
}
