"""Put one case to a model, in the benchmark's text format or with native tools."""

from collections.abc import Sequence
from itertools import count

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.messages.tool import tool_call

from aah_app.core.scenario import ToolSpec
from aah_app.core.shown import ShownTool
from aah_app.datasets.rotbench.calls import read_call, write_call, write_thought
from aah_app.datasets.rotbench.cases import Case
from aah_app.models.base import ModelRequest
from aah_app.noise import add_noise
from aah_app.noise.names import provider_safe, transliterated

NATIVE_PROMPT = (
    "Carry out the user's request one step at a time. Each of your replies is exactly one tool call, by the name "
    "that is listed. One tool puts a question to the user, and one hands over your final answer."
)


def text_request(case: Case) -> ModelRequest:
    """The case's own messages. Providers have no role for the result of a call made in text, so the user relays it."""
    messages: list[BaseMessage] = [SystemMessage(case.system)]
    for role, text in case.history:
        if role == "assistant":
            messages.append(AIMessage(text))
        else:
            messages.append(HumanMessage(f"Observation: {text}" if role == "function" else text))
    return ModelRequest(messages)


def native_tools(case: Case) -> list[ShownTool]:
    """The case's tools, in order, under unique names that providers accept."""
    taken = {name for name in case.names if provider_safe(name, ()) == name}
    tools: list[ShownTool] = []
    for index, tool in enumerate(case.tools):
        name = tool["name"]
        keeps_name = name == provider_safe(name, ()) and name not in case.names[:index]
        offered = name if keeps_name else provider_safe(transliterated(name), taken)
        taken.add(offered)
        spec = ToolSpec(name=name, description=str(tool.get("description", "")), parameters=tool.get("parameters", {}))
        (safe,) = add_noise([spec], "clean", "", {})
        tools.append(safe.model_copy(update={"shown": safe.shown.model_copy(update={"name": offered})}))
    return tools


def native_request(case: Case, tools: Sequence[ShownTool]) -> ModelRequest:
    messages: list[BaseMessage] = [SystemMessage(NATIVE_PROMPT)]
    ids = (f"call{number:05}" for number in count(1))
    for role, text in case.history:
        last = messages[-1]
        call = read_call(text) if role == "assistant" else None
        if call and call.arguments is not None:
            tool = next((tool for tool in tools if tool.name == call.name), None)
            name = tool.shown.name if tool else provider_safe(transliterated(call.name), ())
            arguments = tool.to_shown(call.arguments) if tool else call.arguments
            messages.append(AIMessage("", tool_calls=[tool_call(name=name, args=arguments, id=next(ids))]))
        elif role == "assistant":
            messages.append(AIMessage(text))
        elif isinstance(last, AIMessage) and last.tool_calls:  # a tool's result, or the user's answer to a question
            messages.append(ToolMessage(text, tool_call_id=last.tool_calls[0]["id"], name=last.tool_calls[0]["name"]))
        else:
            messages.append(HumanMessage(text))
    return ModelRequest(messages, [tool.shown for tool in tools], purpose="act")


def native_reply_as_text(reply: AIMessage, tools: Sequence[ShownTool]) -> str:
    """The first call, in the case's own names and the authors' format. Text alone is no call."""
    by_offered_name = {tool.shown.name: tool for tool in tools}
    for call in [*reply.tool_calls, *reply.invalid_tool_calls][:1]:
        name, arguments = call["name"] or "", call["args"]
        if tool := by_offered_name.get(name):
            name, arguments = tool.name, tool.to_true(arguments) if isinstance(arguments, dict) else arguments
        return write_call(name, "" if arguments is None else arguments, reply.text)
    return write_thought(reply.text)
