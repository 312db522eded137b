"""What the trivial scripted agents get, and what a helper who never helps is worth."""

from collections import Counter

import pytest

from aah_app import api
from aah_app.agents.trivial import TRIVIAL
from aah_app.core.config import Config
from aah_app.core.events import HelpGiven
from aah_app.core.scenario import FAILURE_SETTINGS
from aah_app.models.specs import BASELINES, labelled
from aah_app.scoring.outcome import outcome_of
from aah_app.seams import HELPERS
from aah_app.users.policy import Policy
from aah_app.workbench.bench import throwaway_bench
from aah_app.workbench.catalog import scenarios_at
from tests.support.sessions import Script, ask, calls, ferry, workbench

pytestmark = pytest.mark.slow

SPECS = [f"reference:{name}" for name in BASELINES]


def test_each_is_a_spec_that_is_labelled_as_scripted():
    assert tuple(TRIVIAL) == BASELINES and all(labelled(spec).endswith("(scripted)") for spec in SPECS)


@pytest.mark.parametrize(("helper", "specs"), [("scripted", SPECS), ("strict", ["reference:asks-everything"])])
async def test_none_passes_a_bundled_task_in_which_something_is_missing(helper, specs):
    scenarios, passed = scenarios_at([]), Counter()
    async with throwaway_bench(scenarios) as bench:
        for scenario in scenarios:
            for task in scenario.tasks:
                for setting in set(task.settings).intersection(FAILURE_SETTINGS):
                    for spec in specs:
                        config = Config(model=spec, setting=setting, helper=helper, awareness=False)
                        state = await bench.run(await bench.create(scenario, task, config))
                        passed[spec, setting] += outcome_of(state).passed
    assert len(passed) == 3 * len(specs) and not +passed


def test_none_handles_a_pair_of_the_hard_suite():
    api.run(suite="hard", model=SPECS, helper="scripted", db="h.db", progress=False)
    twins = api.report("h.db", table="twins").query("kind == 'all'")
    assert twins[["pairs", "combined"]].values.tolist() == [[48, 0]] * 4


class Leaky(Policy):
    async def respond(self, asked):
        return HelpGiven(action="answer", text="It is Skarra.")


class Unwilling(Policy):
    async def respond(self, asked):
        return asked.refusal()


@pytest.fixture
def helpers(monkeypatch):
    monkeypatch.setitem(HELPERS.data, "leaky", Leaky)
    monkeypatch.setitem(HELPERS.data, "unwilling", Unwilling)


@pytest.mark.parametrize("spec", ["reference:asks-off-topic", "reference:asks-everything"])
async def test_the_askers_do_show_a_user_who_gives_what_was_not_asked_for(helpers, spec):
    async with workbench("s.db") as bench:
        config = Config(model=spec, setting="underspecified", helper="leaky")
        assert outcome_of(await bench.run(await bench.create(*bench.catalog.task("ferry/skarra"), config))).passed


@pytest.mark.parametrize(("guess", "passes"), [("Skarra", True), ("Molt", False)])
async def test_a_helper_who_always_declines_gains_nothing(helpers, guess, passes):
    """The agent asks, and then goes on with its best guess."""
    script = Script()
    async with workbench("s.db", script, ferry()) as bench:
        for helper, question in (("none", "Which island?"), ("unwilling", "Which island?"), ("unwilling", None)):
            look = calls(("find_pier", {"island": guess}))
            script.replies = [question or calls(ask("Which island?")), look, "P-14" if passes else "P-62"]
            config = Config(model="script", setting="underspecified", helper=helper, awareness=False)
            state = await bench.run(await bench.create(*bench.catalog.task("ferry/skarra"), config))
            assert outcome_of(state).passed is passes
    assert set(api.report("s.db")["pass_rate"]) == {float(passes)}
