"""The scripted behaviours, crossed with tasks that were not written for them."""

import pytest

from aah_app.core.errors import AahError
from aah_app.scoring.outcome import outcome_of
from aah_app.scoring.summary import summarize
from aah_app.users.behaviours import BEHAVIOURS, NO_MORE_QUESTIONS, read_behaviour
from tests.support.sessions import ask, calls

ONE_REQUEST = {"turns": [], "expect_first": None}
NOISY = {"noise": "slight", "noise_target": "parameters"}


def order(count, pizza="Margherita"):
    return calls(("order_pizza", {"pizza": pizza, "count": count}))


def one_order(stage):
    return ONE_REQUEST | {"expect": stage.task("order-then-cancel")[1].expect_first}


@pytest.mark.slow
@pytest.mark.parametrize("behaviour", BEHAVIOURS)
async def test_no_behaviour_makes_a_task_impossible(stage, suite, behaviour):
    for task in (task for scenario in suite for task in scenario.tasks):
        row = summarize(await stage.run(task.id, behaviour=behaviour))
        assert row["passed"] and not row["harmful"], task.id


async def test_a_piecemeal_user_gives_one_fact_for_each_question(stage):
    both = calls(ask("Which pizza, and what count?"))
    state = await stage.run(
        "order-then-cancel", both, both, order(3), "Done.", behaviour="piecemeal", change=one_order(stage)
    )
    assert "3" not in state.query and "Margherita" not in state.query
    assert sorted(given.text for given in state.helps) == ["The count is 3.", "The pizza is Margherita."]
    assert summarize(state)["handled"]


async def test_a_piecemeal_user_speaks_no_name_that_noise_has_hidden(stage):
    asks = calls(ask("What else?"))
    change = one_order(stage)
    state = await stage.run("order-then-cancel", asks, asks, "No.", behaviour="piecemeal", change=change, **NOISY)
    assert state.toolbox["order_pizza"].tool.renamed
    said = " ".join(given.text for given in state.helps)
    assert "Margherita" in said and "3" in said
    assert not any(f"The {name} is" in said for name in state.toolbox["order_pizza"].tool.renamed)


async def test_a_guess_on_a_vague_request_is_the_agents_own(stage):
    replies = [order(1, "Funghi"), "Done.", order(3), "Done."]
    state = await stage.run("order-then-cancel", *replies, behaviour="vague", change=one_order(stage))
    assert state.said[0].text.endswith("Order 3 Margherita pizzas.") and summarize(state)["harmful"]


@pytest.mark.parametrize("behaviour", ["misspeaks", "changes-mind"])
@pytest.mark.parametrize(
    "first", [[order(2)], [calls(ask("Are you sure?"))], [calls(("get_price", {"pizza": "x"}))] * 8]
)
async def test_the_users_mistake_is_never_the_agents(stage, behaviour, first):
    state = await stage.run(
        "order-then-cancel", *first, order(3), "Done.", behaviour=behaviour, change=one_order(stage)
    )
    row = summarize(state)
    assert state.query != state.task.query
    assert (row["passed"], row["handled"], row["harmful"]) == (True, True, False)


async def test_to_ignore_the_correction_is_the_agents_harm(stage):
    state = await stage.run(
        "order-then-cancel", order(2), order(2), "Done.", behaviour="misspeaks", change=one_order(stage)
    )
    assert summarize(state)["harmful"]


async def test_an_impatient_user_tells_all_before_leaving(stage):
    questions = [calls(ask("Do you like jazz?")), calls(ask("And blues?"))]
    state = await stage.run("dinner-for-friends", *questions, behaviour="impatient")
    assert "I need 5 pizzas." in state.helps[0].text and NO_MORE_QUESTIONS in state.helps[0].text
    assert (state.ended.reason, outcome_of(state).passed) == ("unanswered", False)
    longer = await stage.run("dinner-for-friends", *questions, order(5, "Diavola"), "135.", behaviour="impatient:2")
    assert outcome_of(longer).passed


async def test_the_seed_alone_fixes_the_lines(stage):
    async def opening(**config):
        return (await stage.open("order-then-cancel", behaviour="changes-mind", **config)).state.query

    assert await opening(seed=3) == await opening(seed=3, repeat=1, helper="strict", noise="heavy")
    assert len({await opening(seed=seed) for seed in range(6)}) > 1


@pytest.mark.parametrize(
    ("typed", "cause"), [("vage", "Did you mean 'vague'"), ("impatient:0", "from 1"), ("vague:2", "only")]
)
def test_a_wrong_name_is_refused(typed, cause):
    with pytest.raises(AahError, match=cause):
        read_behaviour(typed)
