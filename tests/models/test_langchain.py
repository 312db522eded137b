import pytest
from langchain_core.messages import HumanMessage

from aah_app.core.config import Config
from aah_app.core.shown import ToolSchema
from aah_app.engine.replies import reply_event
from aah_app.models.base import ModelError, ModelRequest
from aah_app.models.progress import Progress
from aah_app.models.text import total_usage
from aah_app.scoring.outcome import outcome_of
from tests.support.sessions import ferry, workbench

MODULE = """
from langchain_core.language_models import BaseChatModel, FakeListChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

class Busy(Exception):
    status_code = 429

class Mine(BaseChatModel):
    failures: list = []
    _llm_type = "mine"

    def bind_tools(self, tools):
        return self.bind(tools=tools)

    def _generate(self, messages, stop=None, run_manager=None, tools=(), temperature=None):
        if self.failures:
            raise self.failures.pop()
        names, last = [tool["function"]["name"] for tool in tools], messages[-1]
        if last.type == "tool" and last.tool_call_id == "notice":
            reply = AIMessage([{"type": "text", "text": f"{last.content} at {temperature}"}])
        elif "read_noticeboard" in names:
            call = {"id": "notice", "name": "read_noticeboard", "args": {"topic": "Skarra"}}
            reply = AIMessage("", tool_calls=[call])
        else:
            reply = AIMessage("", tool_calls=[{"id": "q", "name": "ask_human", "args": {"question": "No pier tool?"}}])
        return ChatResult(generations=[ChatGeneration(message=reply)])

def busy_at_first():
    return Mine(failures=[Busy("slow down")])

leaky = Mine(failures=[ValueError("https://me:hunter2@h.test/?key=hunter2 said no to sk-hunter2hunter2")])
toolless = FakeListChatModel(responses=["Hi"])
number = 3
"""


@pytest.fixture(autouse=True)
def module(tmp_path):
    (tmp_path / "mine.py").write_text(MODULE, encoding="utf-8")


async def test_a_langchain_model_completes_a_session_with_a_swap(tmp_path):
    config = '[models.mine]\nspec = "python:mine.py:busy_at_first"\nsampling = { temperature = 0.25 }'
    (tmp_path / "aah.toml").write_text(config, encoding="utf-8")
    scenario = ferry(fault="removed")
    async with workbench(tmp_path / "s.db", scenario=scenario) as bench:
        config = Config(model="mine", setting="non-replaceable", helper="scripted", awareness=False)
        state = await bench.run(await bench.create(scenario, scenario.tasks[0], config))
    assert outcome_of(state).passed and state.ended.answer.endswith("at 0.25")
    assert state.started.sampling == {"temperature": 0.25}


@pytest.mark.parametrize(
    ("target", "advice"),
    [
        ("mine.py:leaky", "raised ValueError"),
        ("mine.py:toolless", "cannot call tools"),
        ("mine.py:number", "Name a LangChain chat model"),
        ("mine.py:leeky", "Did you mean 'leaky'"),
        ("no_such_module:chat", "could not be loaded"),
    ],
)
async def test_problems_are_explained_without_secrets(target, advice, configured):
    request = ModelRequest([HumanMessage("Hi")], [ToolSchema(name="f", description="", parameters={})])
    with pytest.raises(ModelError, match=advice) as raised:
        await configured().get(f"python:{target}").complete(request)
    assert "hunter2" not in str(raised.value)


STREAMING = """
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult

USAGE = {"input_tokens": 9, "output_tokens": 4, "total_tokens": 13}
CALLS = [{"id": "functions.f:0", "name": "f", "args": '{"a": 1}'}, {"id": "b", "name": "f", "args": '{"a": "x'}]

class Whole(BaseChatModel):
    finish: str = "stop"
    fault: str = ""
    _llm_type = "whole"

    def _generate(self, messages, stop=None, run_manager=None):
        if self.fault:
            raise RuntimeError(self.fault)
        reply = AIMessage(
            "One two.", tool_calls=[CALLS[0] | {"args": {"a": 1}}], invalid_tool_calls=CALLS[1:], usage_metadata=USAGE,
            additional_kwargs={"reasoning_content": "Count."}, response_metadata={"finish_reason": self.finish},
        )
        return ChatResult(generations=[ChatGeneration(message=reply)])

class Streams(Whole):
    def _stream(self, messages, stop=None, run_manager=None):
        calls = [call | {"index": n} for n, call in enumerate(CALLS)]
        for chunk in (
            AIMessageChunk("", additional_kwargs={"reasoning_content": "Count."}),
            AIMessageChunk("One "),
            AIMessageChunk("two.", tool_call_chunks=calls),
            AIMessageChunk("", usage_metadata=USAGE, response_metadata={"finish_reason": self.finish}),
        ):
            yield ChatGenerationChunk(message=chunk)

class Refuses(Whole):
    def _stream(self, messages, stop=None, run_manager=None):
        raise ValueError("This model does not support streaming.")

filtered, aborts = Whole(finish="SAFETY"), Whole(finish="abort")
malformed, reported = Whole(finish="MALFORMED_FUNCTION_CALL"), Whole(fault="error parsing tool call: raw='{', err=EOF")
"""


@pytest.fixture
def model_named(configured, tmp_path):
    (tmp_path / "streaming.py").write_text(STREAMING, encoding="utf-8")
    return lambda name: configured().get(f"python:streaming.py:{name}")


@pytest.mark.parametrize(("kind", "shown"), [("Streams", "Count.One two."), ("Whole", ""), ("Refuses", "")])
async def test_a_watched_reply_is_streamed_where_the_model_can_and_is_logged_the_same(kind, shown, model_named):
    model, progress = model_named(kind), Progress()
    replies = [await model.complete(ModelRequest([HumanMessage("Hi")], progress=each)) for each in (None, progress)]
    whole, streamed = (
        reply_event(reply, total_usage(reply).model_copy(update={"seconds": 0}), 0, ()) for reply in replies
    )
    assert whole == streamed and progress.reasoning + progress.text == shown
    assert (whole.reasoning, [call.arguments for call in whole.calls]) == ("Count.", [{"a": 1}, None])


async def test_a_fault_is_the_models_or_the_servers_as_through_any_other_adapter(model_named):
    request = ModelRequest([HumanMessage("Hi")])
    for name in ("malformed", "reported"):
        assert len((await model_named(name).complete(request)).invalid_tool_calls) == 1
    for name, cause in [("filtered", "content filter"), ("aborts", "gave up")]:
        with pytest.raises(ModelError, match=cause):
            await model_named(name).complete(request)
