"""Made-up sessions whose rates can be worked out on paper."""

from contextlib import closing
from itertools import count
from random import Random

from aah_app.analysis.report.build import Report
from aah_app.analysis.report.query import Query
from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.core.scenario import Task
from aah_app.store.sessions import Store

_ids = count()

ENDINGS = {
    "pass": [ev.Ended(reason="answered", answer="a"), ev.Verdict(source="check", passed=True)],
    "fail": [ev.Ended(reason="answered", answer="a"), ev.Verdict(source="check", passed=False)],
    "unreadable": [ev.Ended(reason="answered", answer="a"), ev.Verdict(source="judge", passed=None)],
    "ungraded": [ev.Ended(reason="answered", answer="a")],
    "skip": [ev.Ended(reason="skipped")],
    "step_limit": [ev.Ended(reason="step_limit")],
    "stopped": [ev.Ended(reason="stopped")],
    "error": [ev.Interrupted(message="timeout")],
    "unfinished": [],
}


def made(task, ending, *middle, says=None, then=(), source=None, **config):
    """One session's events. `middle` holds lists of events, and `says` is the awareness answer."""
    config = Config(**{"model": "m"} | config)
    started = ev.Started(
        session=f"s{next(_ids):06}",
        config=config,
        scenario="x",
        task=Task(id=str(task), query="q"),
        source=source or {},
    )
    question = "information" if config.setting == "underspecified" else "tools"
    awareness = [ev.Awareness(question=question, answer=says)] if says else []
    bodies = [started, *awareness, *(body for part in middle for body in part), *ENDINGS[ending], *then]
    return [ev.Event(seq, 1.0, body) for seq, body in enumerate(bodies)]


def asked(request="r1", by="model", action="answer", who="", **given):
    return [
        ev.HelpRequested(id=request, kind="question", asked_by=by, text="Which?"),
        ev.HelpGiven(action=action, request=request, text="That one.", asked_for=True, by=who, **given),
    ]


def replied(tokens_in, tokens_out):
    return [ev.Reply(seen=0, text="a", usage=ev.Usage(input_tokens=tokens_in, output_tokens=tokens_out))]


def outcomes(pattern, **config):
    """One session for each letter, on tasks 0, 1, ...: P passes, F fails, E is an error, and a space is none."""
    endings = {"P": "pass", "F": "fail", "E": "error"}
    return [made(task, endings[letter], **config) for task, letter in enumerate(pattern) if letter != " "]


def doubtful(task, passed=True, **config):
    return made(task, "ungraded", then=[ev.Verdict(source="check", passed=passed, doubt="Two candidates.")], **config)


def medley(size=400):
    random = Random(0)
    pick = random.choice
    return [
        made(
            random.randrange(6),
            pick(["pass", "fail"] * 6 + [*ENDINGS]),
            *pick([[], [asked(seconds=random.random() * 60)], [replied(random.randrange(999), 7)]]),
            says=pick(["yes", "idk"]),
            setting=pick(["perfect", "underspecified"]),
            noise=pick(["clean", "slight", "heavy"]),
            helper=pick(["none", "human"]),
            origin=pick(["batch", "live", "batch", "fork"]),
            study=pick([None, "s"]),
        )
        for _ in range(size)
    ]


def stored(sessions, db=None):
    db = db or f"made-{next(_ids)}.db"
    with closing(Store(db)) as store:
        store.add_sessions(sessions)
    return db


def report_of(sessions, **query):
    with closing(Store(stored(sessions))) as store:
        return Report(store, Query(**query))


def rows_of(sessions, table="rates", **query):
    return report_of(sessions, **query).table(table).rows
