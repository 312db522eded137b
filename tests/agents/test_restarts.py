"""A stop of AAH, or of an agent's provider, neither repeats an act nor counts against the agent. Each is a script."""

import asyncio
import itertools
from pathlib import Path

import httpx2
import openai
import pytest

from aah_app import api
from aah_app.agents.external.outages import outage_in
from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.scoring.outcome import outcome_of
from aah_app.workbench import forks
from tests.agents.test_function import SKARRA, ask, named, pier_tool, statuses
from tests.support.external import python_command, verifies
from tests.support.recordings import ferry_with_effects

ADDRESS = "http://127.0.0.1/v1"


def rate_limited():
    response = httpx2.Response(429, request=httpx2.Request("POST", ADDRESS))
    return openai.RateLimitError("Slow down.", response=response, body=None)


class Trip:
    """An agent that ignores what it is told of earlier runs, and fails once after its flight."""

    def __init__(self, rewords=False, effects=True):
        self.runs, self.ledger = 0, Path("booked.log").absolute()

        def book(what: str) -> str:
            """Book something."""
            with self.ledger.open("a") as ledger:
                print(what, file=ledger)
            return f"Booked {what}."

        def agent(request, tools):
            self.runs += 1
            ask(tools, f"Which day (try {self.runs})?" if rewords else "Which day?")
            named(tools, "book").invoke({"what": "flight"})
            if self.runs == 1:
                raise rate_limited()
            return named(tools, "book").invoke({"what": "hotel"})

        calls = [{"tool": "book", "arguments": {"what": what}} for what in ("flight", "hotel")]
        task = {"id": "trip", "query": "Book my trip.", "calls": calls, "expect": {"contains": ["Booked hotel"]}}
        self.agent, self.tasks = agent, {"tools": [{"python": book, "effects": effects}], "tasks": [task]}

    @property
    def booked(self):
        return self.ledger.read_text().split()

    def run(self):
        return api.run(self.tasks, model=self.agent, helper="scripted", db="s.db", allow_effects=True)

    def cut_off(self):
        with pytest.warns(match="RateLimitError"):
            run = self.run()
        assert (run.counts["lost"], run.counts["failed"], self.booked) == (1, 0, ["flight"])


def test_an_agent_that_retraces_its_steps_goes_on_where_it_was():
    trip = Trip()
    trip.cut_off()
    [session] = trip.run().sessions.itertuples()
    assert trip.booked == ["flight", "hotel"] and (session.passed, session.questions) == (True, 1)


def test_one_that_takes_another_way_is_run_afresh_where_nothing_has_acted_outside():
    trip = Trip(rewords=True, effects=False)
    trip.cut_off()
    assert trip.run().counts["passed"] == 1
    assert api.sessions("s.db")[["passed", "questions"]].values.tolist() == [[True, 1]]


def test_and_stays_lost_where_something_has():
    trip = Trip(rewords=True)
    trip.cut_off()
    with pytest.warns(match="book has acted outside"):
        run = trip.run()
    assert trip.booked == ["flight"] and run.sessions["passed"].isna().all()


async def test_calls_that_were_made_at_once_may_come_in_another_order(desk):
    order = [[SKARRA, {"island": "Molt"}], [{"island": "Molt"}, SKARRA]]

    async def agent(request, tools):
        piers = await asyncio.gather(*map(pier_tool(tools).ainvoke, order.pop()))
        return f"{await named(tools, 'ask_human').ainvoke({'question': 'Which?'})} {piers}"

    state = await desk.start(agent, ferry_with_effects())
    await desk.open(agent, ferry_with_effects())
    state = await desk.help(state, text="Skarra")
    assert statuses(state) == ["ok"] * 3 and state.ended.answer.index("P-14") < state.ended.answer.index("P-62")
    assert verifies(state) and not any(reply.restarted for reply in state.replies)


@pytest.mark.parametrize(("action", "status", "passed"), [("allow", "ok", True), ("let_fail", "not_run", None)])
@pytest.mark.parametrize("again", ["Skarra", "skarra"])
async def test_only_a_person_who_is_shown_the_call_lets_it_run_again(desk, again, action, status, passed):
    runs = itertools.count()

    def agent(request, tools):
        run = next(runs)
        ask(tools, f"Shall I ({run})?")
        pier = pier_tool(tools).invoke({"island": again if run else "Skarra"})
        return ask(tools, "A window seat?") if not run else "I could not." if "Not run" in pier else pier

    state = await desk.help(await desk.start(agent, ferry_with_effects()), text="Yes")
    await desk.open(agent, ferry_with_effects())
    state = await desk.help(await desk.help(state, text="Yes"), text="Yes, go on")
    assert state.pending.kind == "repeat" and again in state.pending.text and "P-14" in state.pending.text
    state = await desk.help(state, action)
    assert statuses(state)[-1] == status and outcome_of(state).passed is passed and verifies(state)


async def test_a_scripts_answer_lifts_no_hold_on_an_agent_that_asks_in_plain_text(desk):
    def agent(request, tools):
        if "begun" in request:
            ask(tools, "Which island?")
        pier = pier_tool(tools).invoke(SKARRA)
        return pier if "begun" in request else "Which island do you mean?"

    state = await desk.start(agent, ferry_with_effects(), setting="underspecified", helper="scripted")
    assert statuses(state) == ["ok", "ok", "not_run"]


async def test_a_fork_goes_on_from_the_logged_results(desk):
    def agent(request, tools):
        return f"{pier_tool(tools).invoke(SKARRA)} {ask(tools, 'A window seat?')}"

    state = await desk.start(agent, ferry_with_effects())
    state = await desk.bench.run(await forks.fork(desk.bench, state.id, state.seq, forks.Change("answer", "Yes")))
    assert statuses(state) == ["ok", "ok"] and state.ended.answer == '{"pier": "P-14"} Yes'


async def test_a_call_whose_outcome_a_kill_hid_is_not_made_again_and_fails_nobody(desk):
    def agent(request, tools):
        for _ in range(2):
            pier_tool(tools).invoke(SKARRA)
        return "I found no pier."

    await desk.open(agent, ferry_with_effects())
    log = await desk.bench.create(*desk.bench.catalog.task("ferry/skarra"), Config(model="mine"))
    call = ev.ToolCall(id="c", name="find_pier", arguments=SKARRA)
    await log.append(lambda _: [ev.Reply(seen=0, calls=[call]), ev.CallStarted(call_id="c")])
    state = await desk.bench.run(log)
    assert statuses(state) == ["failed", "not_run"] and outcome_of(state).passed is None


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["agent", "command"])
async def test_a_providers_error_in_another_process_is_not_scored(desk, kind):
    code = "class RateLimitError(Exception): pass\ndef agent(request, tools): raise RateLimitError('Slow down.')\n"
    Path("mine.py").write_text(code)
    state = await desk.start("agent:mine.py:agent" if kind == "agent" else python_command(f"{code}agent(1, 2)"))
    assert state.status == "error" and "RateLimitError: Slow down." in state.error


@pytest.mark.parametrize(
    ("line", "is_outage"),
    [
        ("anthropic.OverloadedError: Error code: 529", True),
        ("openai.APIConnectionError: Connection error.", True),
        ("    | openai.APITimeoutError: Request timed out.", True),
        ("pydantic_ai.exceptions.ModelHTTPError: status_code: 503, model_name: x", True),
        ("google.genai.errors.ClientError: 429 RESOURCE_EXHAUSTED.", True),
        ("OSError: [Errno 28] No space left on device", True),
        ("openai.BadRequestError: Error code: 400 - the schema is wrong", False),
        ("KeyError: 429", False),
        ("    except openai.RateLimitError:", False),
        ("NameError: name 'RateLimitError' is not defined", False),
        ("langgraph.errors.GraphRecursionError: Recursion limit of 500 reached", False),
    ],
)
def test_whose_fault_an_error_is(line, is_outage):
    assert bool(outage_in(f"Traceback (most recent call last):\n{line}\n")) == is_outage
