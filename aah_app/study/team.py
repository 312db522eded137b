"""What the researcher can do to a study that has begun."""

import secrets
from collections import Counter

from aah_app.core.config import HUMAN_AGENT
from aah_app.core.errors import AahError, NotFound
from aah_app.core.scenario import UNAVAILABLE_SETTINGS, Setting
from aah_app.reading.problems import quoted, suggestion
from aah_app.store.links import login_url, new_link, revoke_links, served_address
from aah_app.study.definition import Study, name_problem
from aah_app.study.plan import Condition
from aah_app.study.records import COUNTED, OPEN, PERSONAL, UNCLAIMED, UNENDED, WORK, Records

PRACTICE_TASK = "study-practice/lost-property"

_END_CLAIMS = "UPDATE claims SET outcome = 'taken' WHERE outcome IS NULL AND"


def enrol(records: Records, name: str) -> None:
    taken = {member["pseudonym"] for member in records.members()}
    while (pseudonym := f"annotator-{secrets.token_hex(3)}") in taken:
        continue
    records.change("INSERT INTO members VALUES (:study, :name, :alias, 1, NULL, NULL)", name=name, alias=pseudonym)
    for cell in _practice_cells(records.study):
        records.assign("practice", cell, "none" if cell.model == HUMAN_AGENT else "human", name)


def _practice_cells(study: Study) -> list[Condition]:
    """One for helping and one for the agent's seat, as far as the study has these."""
    cells = []
    if any(model != HUMAN_AGENT for model in study.models):
        only_broken_tools = "underspecified" not in study.settings and set(study.settings) & set(UNAVAILABLE_SETTINGS)
        setting: Setting = "non-replaceable" if only_broken_tools else "underspecified"
        cells.append(Condition(PRACTICE_TASK, "reference", setting, "clean", 0))
    if HUMAN_AGENT in study.models:
        cells.append(Condition(PRACTICE_TASK, HUMAN_AGENT, "perfect", "clean", 0))
    return cells if study.practice else []


def invite(records: Records, name: str) -> str:
    """A new personal link, which ends the old one and its logins."""
    with records.transaction():
        name, address = records.active_name(name), served_address(records.store)
        revoke_links(records.store, "annotator", name, records.study.id)
        return login_url(address, new_link(records.store, "annotator", name, records.study.id))


def uninvited(records: Records) -> list[str]:
    linked = link_marks(records)
    return [member["name"] for member in records.members() if member["active"] and member["name"] not in linked]


def link_marks(records: Records) -> dict[str, str]:
    """By name, the start of each live link's hash, by which a page knows that a link it shows has ended."""
    return {row["name"]: row["digest"][:8] for row in records.rows("SELECT * FROM links WHERE study = :study")}


def revoke(records: Records, name: str) -> str:
    name = records.member(name)["name"]
    revoke_links(records.store, "annotator", name, records.study.id)
    return f"{name} is logged out, and their link no longer works. They keep their work; a new link lets them go on."


def set_paused(records: Records, paused: bool) -> str:
    records.change("UPDATE studies SET paused = :paused WHERE id = :study", paused=paused)
    return "Paused. Open sessions can be finished; no new one starts." if paused else "The study goes on."


def add(records: Records, name: str) -> str:
    name = name.strip()
    with records.transaction():
        members = records.members()
        if problem := name_problem(name, [member["name"] for member in members if member["active"]]):
            raise AahError(problem)
        if name.casefold() in (member["name"].casefold() for member in members):
            name = records.member(name)["name"]
            records.change("UPDATE members SET active = 1 WHERE study = :study AND name = :name", name=name)
        else:
            enrol(records, name)
        share_out(records)
        _take_fair_share(records, name)
        return f"{name} has joined, with {_loads(records)[name]} of the open sessions."


def remove(records: Records, name: str) -> str:
    """What they have done stays."""
    with records.transaction():
        name = records.member(name)["name"]
        revoke(records, name)
        records.change("UPDATE members SET active = 0 WHERE study = :study AND name = :name", name=name)
        ours = "assignment IN (SELECT id FROM assignments WHERE study = :study)"
        records.change(f"{_END_CLAIMS} annotator = :name AND {ours}", name=name)
        theirs = f"SELECT a.id FROM {WORK} AND {PERSONAL} AND {OPEN} AND a.annotator = :name"
        freed = records.change(f"UPDATE assignments SET annotator = NULL WHERE id IN ({theirs})", name=name)
        return f"{name} was removed, leaving {freed} open sessions. {share_out(records)}"


def reassign(records: Records, source: str, target: str | None = None, task: str | None = None) -> str:
    """Move someone's open sessions, or that of one task, to `target` or to whoever has least to do."""
    with records.transaction():
        source = records.member(source)["name"]
        candidates = [records.active_name(target)] if target else list(_loads(records))
        theirs = f"SELECT a.id FROM {WORK} AND {PERSONAL} AND {OPEN} AND a.annotator = :name"
        rows = records.rows(f"{theirs} AND (:task IS NULL OR a.task = :task)", name=source, task=task)
        if not rows:
            raise AahError(f"{source} has no open session{f' of the task {quoted(task)}' if task else ''}.")
        if candidates == [source] and target:
            raise AahError(f"Choose someone other than {source}.")
        loads = Counter({name: load for name, load in _loads(records).items() if name in candidates and name != source})
        moved = sum(_give(records, row["id"], loads) for row in rows)
    stay = f" The others stay with {source}: nobody chosen is new to their tasks." if moved < len(rows) else ""
    return f"{moved} of {len(rows)} open sessions were moved.{stay}"


def withdraw(records: Records, task: str) -> str:
    """Give up a faulty task's open sessions. Those that have ended stay."""
    with records.transaction():
        tasks = [row["task"] for row in records.rows(f"SELECT DISTINCT a.task FROM {WORK} AND {COUNTED}")]
        if task not in tasks:
            raise NotFound(f"This study has no task {quoted(task)}. {suggestion(task, tasks)}")
        still_open = f"SELECT a.id FROM {WORK} AND {UNENDED} AND a.task = :task"
        records.change(f"{_END_CLAIMS} assignment IN ({still_open})", task=task)
        count = records.change(f"UPDATE assignments SET withdrawn = 1 WHERE id IN ({still_open})", task=task)
    return f"{count} open sessions of {task} were withdrawn. Those that had ended stay in the data."


def share_out(records: Records) -> str:
    """Give away the sessions that have no annotator."""
    loads = _loads(records)
    rows = records.rows(f"SELECT a.id FROM {WORK} AND {PERSONAL} AND {OPEN} AND a.annotator IS NULL")
    left = len(rows) - sum(_give(records, row["id"], loads) for row in rows)
    if left:
        return f"{left} have no annotator, since everyone knows their tasks. Add an annotator to finish them."
    return "Every open session has an annotator."


def _loads(records: Records) -> Counter[str]:
    rows = records.rows(f"SELECT a.annotator FROM {WORK} AND {PERSONAL} AND {OPEN}")
    open_now = Counter(row["annotator"] for row in rows)
    return Counter({member["name"]: open_now[member["name"]] for member in records.members() if member["active"]})


def _give(records: Records, assignment: int, loads: Counter[str]) -> bool:
    for name in sorted(loads, key=loads.__getitem__):
        if records.first(f"SELECT 1 FROM {WORK} AND a.id = :id AND {records.new_to}", id=assignment, name=name):
            records.change(f"{_END_CLAIMS} assignment = :id", id=assignment)
            records.change(
                "UPDATE assignments SET annotator = :name, abandoned = 0 WHERE id = :id", id=assignment, name=name
            )
            loads[name] += 1
            return True
    return False


def _take_fair_share(records: Records, newcomer: str) -> None:
    loads = _loads(records)
    spare = f"SELECT a.id FROM {WORK} AND {PERSONAL} AND {OPEN} AND {UNCLAIMED} AND a.annotator = :giver"
    while (giver := max(loads, key=loads.__getitem__)) and loads[giver] > loads[newcomer] + 1:
        if row := records.first(f"{spare} AND {records.new_to} ORDER BY a.id DESC", giver=giver, name=newcomer):
            _give(records, row["id"], Counter({newcomer: 0}))
            loads.update({giver: -1, newcomer: 1})
        else:
            del loads[giver]
