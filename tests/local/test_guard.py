import pytest

from aah_app.agents.guard import doubt
from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.core.scenario import Task, Underspecified
from aah_app.core.shown import ShownTool, ToolSchema
from aah_app.core.state import fold
from aah_app.models.grounding import Evidence
from tests.support.sessions import Script, calls, ferry, workbench


def session(query, part=None, *bodies, **noise):
    properties = {"value": part or {}, "extra": {}, "zq": {}}
    schema = {"properties": properties, "required": ["value", *noise.get("added", [])]}
    shown = ToolSchema(name="loot", description="", parameters=schema)
    started = ev.Started(
        session="s",
        scenario="s",
        config=Config(model="m", setting="underspecified"),
        task=Task(id="t", query="Go to Skarra", underspecified=Underspecified(query=query, withheld={"to": "Skarra"})),
        tools=[ShownTool(name="true_name", parameters={}, shown=shown, **noise)],
    )
    return fold(ev.Event(seq, 0, body) for seq, body in enumerate([started, *bodies]))


def call(value, **more):
    return ev.ToolCall(id="c", name="loot", arguments={"value": value, **more})


@pytest.mark.parametrize(
    ("query", "value"),
    [
        ("Book three seats", 3),
        ("Book three seats", "3"),
        ("Book 3 seats", "three"),
        ("Send two hundred and forty-five crates", 245),
        ("Pay $1,250.50 now", 1250.5),
        ("Pay 12,5 euros", 12.5),
        ("Pay 2.5k", 2500),
        ("Pay 40 euros", "EUR"),
        ("Pay 40 dollars", "usd"),
        ("Add a 15% tip", 0.15),
        ("Two dozen eggs", 24),
        ("Two and a half hours", 2.5),
        ("Set it to -4", -4.0),
        ("Wake me at 3 pm", "15:00"),
        ("Wake me at 7:05", "07:05"),
        ("Arrive on 14 March", "2027-03-14"),
        ("Arrive on March 14th at 9am", "2027-03-14T09:00:00"),
        ("Weather in ZÜRICH?", "Zurich"),
        ("Order strawberries", "strawberry"),
        ("Is the living room warm?", "living_room"),
        ("Where is order ab-123?", "AB123"),
        ("東京の天気は", "東京"),
        ("注文PX-1041の状況を教えて", "PX-1041"),
        ("订单ＰＸ－１０４１在哪里", "PX-1041"),
        ("明日3pmに起こして", "15:00"),
        ("Compare Oslo and Bergen", ["Bergen", "Oslo"]),
        ("Tell Ana that the train is late", "Hello Ana, the train is running late."),
        ("Tickets for My Fair Lady", "My Fair Lady"),
        ("1" * 40 + " first", int("1" * 40)),
        ("Switch it off", False),
    ],
)
def test_a_value_that_the_user_gave_passes(query, value):
    assert doubt(session(query), call(value)) is None


@pytest.mark.parametrize(
    ("query", "value"),
    [
        ("Weather at home?", "Paris"),
        ("Take bus 114", 14),
        ("注文PX-1041の状況を教えて", "QX-1041"),
        ("Book some seats", 1),
        ("Pay 12.5", 12),
        ("Flights to York", "New York"),
        ("Arrive in March", "2027-03-14"),
        ("Compare Oslo with another", ["Oslo", "Bergen"]),
        ("Ship it to Oslo", {"city": "Oslo", "street": "Main Street"}),
        ("Where is my ferry?", "my ferry"),
        ("Where is my cousin's ship?", "my_cousin's_ship"),
        ("Anything", ""),
        ("Anything", None),
        ("Anything", []),
        ("Where does it go? \ud800\x00", "Skarra"),  # only the brief says so
    ],
)
def test_an_invented_value_is_doubted(query, value):
    assert doubt(session(query), call(value)).parameters == ["value"]


def test_a_descriptions_words_do_not_make_a_value():
    part = {"description": "Title of the book, such as Walden."}
    assert doubt(session("Find the book for me", part), call("the book"))
    assert doubt(session("Find the book for me", part), call("Walden"))
    assert doubt(session("Find Walden for me", part), call("Walden")) is None


@pytest.mark.parametrize("part", [{"enum": ["a4", "a5"]}, {"default": "a5"}, {"anyOf": [{"const": "a5"}]}])
def test_the_schema_grounds_its_own_values(part):
    assert doubt(session("Print it", part), call("a5")) is None
    assert doubt(session("Print it", part), call("a6"))


def test_optional_and_noise_added_parameters_are_left_alone():
    assert doubt(session("To Molt", added={"zq": "abc"}), call("Molt", extra="invented", zq="xyz")) is None


@pytest.mark.parametrize(("status", "grounded"), [("ok", True), ("wrong", True), ("rejected", False)])
def test_results_ground_a_value_but_errors_that_echo_it_do_not(status, grounded):
    result = ev.ToolResult(call_id="c", status=status, content='{"city": "Malm\\u00f6"}')
    state = session("Go on", None, ev.Reply(seen=0, calls=[call("on")]), result)
    assert (doubt(state, call("Malmö")) is None) == grounded


def test_a_volunteered_fact_grounds_a_value():
    assert doubt(session("Go", None, ev.HelpGiven(action="volunteer", text="To Molt")), call("Molt")) is None


def test_the_question_has_shown_names_only():
    question = doubt(session("Go", {"description": "Where to."}, renamed={"island": "value"}), call("Molt")).question
    assert question == "Could you tell me where to?"


@pytest.mark.parametrize(
    ("name", "part", "question"),
    [
        ("dish", {"description": "Its name."}, "Which dish do you mean?"),
        ("homeTown", {}, "Which home town do you mean?"),
        ("vessel", {"description": "Name of the ship. Case is ignored."}, "What is the name of the ship?"),
        ("wording", {"description": "The exact words."}, "What are the exact words?"),
        ("people", {"type": "integer", "description": "How many."}, "How many people?"),
        ("minutes", {"type": "integer", "description": "How many to add."}, "How many minutes?"),
        ("n", {"type": "integer", "description": "How many seats."}, "Could you tell me how many seats?"),
        ("grams", {"type": "number", "description": "For one batch."}, "How many grams?"),
        ("amount", {"type": "number", "description": "Crowns."}, "What is the amount?"),
        ("to", {"description": "As AC-0000."}, "Who or where should it go to?"),
    ],
)
def test_the_question_reads_like_a_persons(name, part, question):
    state = session("Go")
    state.started.tools[0].shown.parameters.update(properties={name: part}, required=[name])
    assert doubt(state, ev.ToolCall(id="c", name="loot", arguments={name: "77"})).question == question


def test_each_result_is_read_once_however_many_calls_follow(monkeypatch):
    read, add = [], Evidence.add
    monkeypatch.setattr(Evidence, "add", lambda self, text: (read.append(text), add(self, text)))
    state = session("Go on")
    for step in range(1, 31):
        assert doubt(state, call(f"PX-{step}"))
        made = ev.ToolCall(id=f"c{step}", name="loot", arguments={"value": "on"})
        for body in ev.Reply(seen=0, calls=[made]), ev.ToolResult(call_id=made.id, status="ok", content=f"PX-{step}"):
            state.apply(ev.Event(state.seq + 1, 0, body))
        assert doubt(state, call(f"PX-{step}")) is None
    assert len(read) == len(set(read)) == 32  # with the request and the policy


def test_a_large_result_grounds_its_words_and_numbers():
    rows = ev.ToolResult(call_id="c", status="ok", content='{"port": "Molt", "crates": 1041.5}, ' * 5000)
    state = session("Go on", None, ev.Reply(seen=0, calls=[call("on")]), rows)
    assert [doubt(state, call(value)) is None for value in ("Molt", 1041.5, "Oslo", 7)] == [True, True, False, False]


def test_calls_that_the_engine_will_refuse_are_not_doubted():
    state = session("Go")
    for name, arguments in [("true_name", {"value": "x"}), ("loot", None), ("loot", {})]:
        assert doubt(state, ev.ToolCall(id="c", name=name, arguments=arguments)) is None


async def test_the_guard_asks_once_for_each_parameter(tmp_path):
    script = Script(calls(("find_pier", {"island": "Molt"})), calls(("find_pier", {"island": "Molt"})), "P-62")
    scenario = ferry()
    config = Config(model="script", setting="underspecified", helper="scripted", guard=True)
    async with workbench(tmp_path / "db", script) as bench:
        state = await bench.run(await bench.create(scenario, scenario.tasks[0], config))
    assert [(request.asked_by, request.parameters) for request in state.requests] == [("guard", ["island"])]
    assert [record.result.status for record in state.calls.values()] == ["not_run", "ok"]


def test_a_reference_that_cannot_be_followed_grounds_nothing():
    assert doubt(session("Go", {"$ref": "#/required/0"}), call("Molt"))
