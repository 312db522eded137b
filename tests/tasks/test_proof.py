"""A proof claims only what a real agent could do."""

import pytest

from aah_app.authoring.proof import prove_task
from aah_app.core.scenario import Scenario
from tests.support.sessions import ferry_data


async def proof_of(drafted=False, **changes):
    data = ferry_data()
    data["tasks"][0] |= changes
    scenario = Scenario.model_validate(data)
    return await prove_task(scenario, scenario.tasks[0], **({"drafted": True} if drafted else {}))


def withholding(**facts):
    return {"query": "Which pier does my ferry leave from?", "withheld": facts}


@pytest.mark.parametrize(
    ("facts", "cause"),
    [
        ({"island": "Molt"}, "The withheld island is Molt, but the calls use Skarra."),
        ({"place": "Molt"}, "island = Skarra is neither in the vague request nor among the withheld facts."),
    ],
)
async def test_a_withheld_fact_that_is_out_of_date_fails(facts, cause):
    proof = await proof_of(underspecified=withholding(**facts))
    assert proof.errors == [f"underspecified, with help: {cause}"]
    assert "underspecified" not in proof.proved


async def test_a_withheld_fact_that_stands_nowhere_else_is_not_proved():
    proof = await proof_of(underspecified=withholding(island="Skarra", day="Monday"))
    assert (proof.errors, "underspecified" in proof.proved) == ([], False)
    assert "day = Monday is in neither" in proof.warnings[0]


async def test_a_withheld_fact_may_hold_the_argument_among_other_words():
    proof = await proof_of(underspecified=withholding(place="the isle of Skarra"))
    assert (proof.errors, proof.warnings, "underspecified" in proof.proved) == ([], [], True)


async def test_an_unstated_argument_is_a_warning_and_fails_a_draft():
    vague = {"query": "Where do I board?", "underspecified": None}
    written, drafted = await proof_of(**vague), await proof_of(drafted=True, **vague)
    assert written.status == "proved"
    assert "does not state island = Skarra" in written.warnings[0]
    assert (drafted.status, drafted.proved) == ("failed", [])


@pytest.mark.parametrize(("only", "proved"), [(["underspecified"], ["underspecified"]), (["no-tools"], [])])
async def test_only_the_settings_that_a_task_runs_in_are_proved(only, proved):
    assert (await proof_of(only=only)).proved == proved
