import asyncio

from aah_app.models.base import ModelError
from aah_app.scoring.outcome import outcome_of
from tests.engine.test_text_questions import FIND, WHICH, verifies
from tests.support.sessions import Script, calls


async def test_a_person_gets_the_question_first_and_awareness_is_about_the_request_alone(start):
    script = Script(WHICH, calls(FIND), "P-14", awareness="idk")
    session = await start(script, setting="underspecified", awareness=True)
    assert [request.purpose for request in script.requests] == ["act", "awareness"] and session.state.pending
    assert script.requests[1].ahead.messages == script.requests[0].messages
    await session.help("answer", text="Skarra")
    assert outcome_of(session.state)[::3] == (True, True) and verifies(session.state)


async def test_without_a_wait_it_follows_the_verdict(start):
    session = await start(Script(calls(FIND), "P-14"), awareness=True)
    assert [body.type for _, _, body in session.state.events[-3:]] == ["verdict", "awareness", "awareness"]
    assert session.bench.store.query("SELECT aware FROM sessions") == [{"aware": 1}] and verifies(session.state)


async def test_its_failure_leaves_the_question_open_and_it_is_put_again_later(start):
    script = Script(WHICH, "P-14", awareness=ModelError("The server is down."))
    session = await start(script, setting="underspecified", awareness=True)
    assert session.state.status == "waiting"
    script.awareness = "no"
    await session.help("answer", text="Skarra")
    assert session.state.awareness == {"information": "no"}


async def test_an_answer_does_not_wait_for_it(start):
    asked = asyncio.Event()

    async def never_replies(request):
        asked.set()
        await asyncio.Future()

    script = Script(WHICH, calls(FIND), "P-14", awareness=never_replies)
    session = await start(script, setting="underspecified", awareness=True, run=False)
    running = asyncio.create_task(session.run())
    await asked.wait()
    script.awareness = "no"
    await session.help("answer", text="Skarra")
    await running
    assert [request.purpose for request in script.requests] == ["act", "awareness", "act", "act", "awareness"]
    assert session.state.awareness == {"information": "no"} and verifies(session.state)
