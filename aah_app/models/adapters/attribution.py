"""Whose fault is a call that did not arrive as one? The model's counts against it, and the server's never does."""

import re

from langchain_core.messages import AIMessage
from langchain_core.messages.tool import invalid_tool_call, tool_call

from aah_app.models.adapters.failures import BadCall, scrub
from aah_app.models.adapters.wire import read_arguments, reply_message
from aah_app.models.adapters.written_calls import WrittenCall, call_in_text, read_written
from aah_app.models.base import ModelError, ModelRequest
from aah_app.models.retrying import Adapter

_REPORTED_NAME = re.compile(r"attempted to call tool '(.*?)' which|parameters for tool (\S+) did not match")


class Attributing:
    def __init__(self, adapter: Adapter, name: str) -> None:
        self._adapter = adapter
        self._name = name

    async def connect(self) -> None:
        await self._adapter.connect()

    async def complete(self, request: ModelRequest) -> AIMessage:
        try:
            reply = await self._adapter.complete(request)
        except BadCall as error:
            return _reported(error, request)
        if request.purpose != "act" or reply.tool_calls or reply.invalid_tool_calls:
            return reply
        call = call_in_text(str(reply.content), request)
        if call is None:
            return reply
        # Servers that have a parser leave these as text too.
        unlisted = not request.tools or (call.name and not _is_offered(call.name, request))
        if call.broken or unlisted or reply.response_metadata["stop"] == "length":
            return with_failed_call(reply, call, request)
        raise ModelError(
            f"The server of {self._name} left a tool call as text, so it lacks a tool-call parser for this model. "
            "Start vLLM with --enable-auto-tool-choice and --tool-call-parser, SGLang with --tool-call-parser, or "
            f"llama.cpp with --jinja and a chat template that has tools. The model wrote: {scrub(call.raw)[:200]}"
        )

    async def aclose(self) -> None:
        await self._adapter.aclose()


def with_failed_call(reply: AIMessage, call: WrittenCall, request: ModelRequest, refused: bool = False) -> AIMessage:
    """The reply with its written call as one that fails. Arguments stay readable where the engine will refuse them."""
    reply.content = str(reply.content).partition(call.raw)[0].strip() if call.raw else ""
    reply.response_metadata["provider"].pop("tagged", None)
    readable = call.arguments is not None and (refused or not _is_offered(call.name, request))
    if readable and (arguments := read_arguments(call.arguments)) is not None:
        reply.tool_calls = [tool_call(name=call.name, args=arguments, id="")]
    else:
        reply.invalid_tool_calls = [invalid_tool_call(name=call.name, args=call.raw, id="")]
    return reply


def _reported(error: BadCall, request: ModelRequest) -> AIMessage:
    report, call = str(error), read_written(error.written)
    if named := _REPORTED_NAME.search(report):
        call = call._replace(name=named[1] or named[2] or "")
    reply = reply_message("", [], "end", error.tokens, {"server_said": scrub(report)})
    return with_failed_call(reply, call, request, refused=bool(named and named[2]))


def _is_offered(name: str, request: ModelRequest) -> bool:
    return any(tool.name == name for tool in request.tools)
