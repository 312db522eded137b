"""Chat Completions servers with rules of their own, as their users and their docs report them."""

import json
import re
from itertools import pairwise

from tests.support.providers import Provider, Say, Status
from tests.support.providers_rules import check_chat, require


def _assistants(body):
    return [message for message in body["messages"] if message["role"] == "assistant"]


def _calls(body):
    return [call for message in _assistants(body) for call in message.get("tool_calls", [])]


class Dialect(Provider):
    def __init__(self, *replies, **options):
        super().__init__("compatible", *replies, **options)

    def write(self, say, body, number):
        whole = super().write(say, body, number)
        self.adapt(whole["choices"][0]["message"], body, number)
        return whole

    def adapt(self, message, body, number):
        pass


class Mistral(Dialect):
    def adapt(self, message, body, number):
        message.pop("reasoning_content", None)
        for n, call in enumerate(message.get("tool_calls", [])):
            call["id"] = f"M{number:04}x{n:03}"

    def check(self, body):
        check_chat(body, extra_keys=())
        roles = [message["role"] for message in body["messages"]]
        require(("tool", "user") not in pairwise(roles), "Unexpected role 'user' after role 'tool'")
        require(all(re.fullmatch(r"[A-Za-z0-9]{9}", call["id"]) for call in _calls(body)), "ids have a length of 9")


class Kimi(Dialect):
    model = "kimi-test"

    def adapt(self, message, body, number):
        for n, call in enumerate(message.get("tool_calls", []), len(_calls(body))):
            call["id"] = f"functions.{call['function']['name']}:{n}"

    def check(self, body):
        check_chat(body, ids=re.compile(r"functions\.[\w-]+:\d+"))


class DeepSeek(Dialect):
    def adapt(self, message, body, number):
        message.setdefault("reasoning_content", "")

    def check(self, body):
        check_chat(body)
        thought = all("reasoning_content" in message for message in _assistants(body) if "tool_calls" in message)
        require(thought, "The `reasoning_content` in the thinking mode must be passed back to the API.")


class Vllm(Dialect):
    def adapt(self, message, body, number):
        if "reasoning_content" in message:
            message["reasoning"] = message.pop("reasoning_content")

    def check(self, body):
        check_chat(body, extra_keys=("reasoning",))


class Forgetful(Vllm):
    """Sends reasoning, and refuses to read it."""

    def check(self, body):
        require(not any("reasoning" in each for each in _assistants(body)), "messages.2.reasoning: is unsupported")
        check_chat(body)


class Gemini(Dialect):
    def adapt(self, message, body, number):
        message.pop("reasoning_content", None)
        for call in message.get("tool_calls", [])[:1]:
            call["extra_content"] = {"google": {"thought_signature": f"signed-{number}"}}

    def check(self, body):
        check_chat(body, extra_keys=())
        signed = all("extra_content" in each["tool_calls"][0] for each in _assistants(body) if "tool_calls" in each)
        require(signed, "Function call is missing a thought_signature in functionCall parts.")


def _error(status, **error):
    return Status(status, body=json.dumps({"error": error}).encode())


def groq_report(written, message="Failed to call a function. Please adjust your prompt."):
    return _error(400, message=message, type="invalid_request_error", code="tool_use_failed", failed_generation=written)


BAD_CALL_REPORTS = {
    "plain": lambda name, raw: Say(calls=[(name, raw)]),
    "groq": lambda name, raw: groq_report(f"<function={name}>{raw}</function>"),
    "ollama": lambda name, raw: _error(500, message=f"error parsing tool call: raw='{raw}', err=unexpected end"),
    "llama.cpp": lambda name, raw: _error(500, code=500, message="Failed to parse tool call arguments as JSON"),
    "gemini": lambda name, raw: Say(stop="function_call_filter: MALFORMED_FUNCTION_CALL", tokens=(10, 0)),
    "vllm": lambda name, raw: Say(f'<tool_call>\n{{"name": "{name}", "arguments": {raw}\n</tool_call>'),
}
"""How each server passes on a call whose arguments are not JSON."""
