"""What each provider's API refuses. The rules come from the SDKs' types and from errors that users have reported."""

import hashlib
import json
import re
from functools import cache

NAME = re.compile(r"[a-zA-Z0-9_-]{1,64}")
PARAMETER = re.compile(r"[a-zA-Z0-9_.-]{1,64}")


class BadRequest(Exception):
    pass


def require(condition, message):
    if not condition:
        raise BadRequest(message)


def signature(body, earlier):
    """Binds a reply's reasoning to the model, the prompt, the tools and all that was said before."""
    bound = [body["model"], body.get("system"), body.get("instructions"), body.get("tools"), earlier]
    return hashlib.sha256(json.dumps(bound, sort_keys=True).encode()).hexdigest()


@cache
def known_fields(api):
    if api == "anthropic":
        from anthropic.types.message_create_params import MessageCreateParamsNonStreaming as Params
    elif api == "openai":
        from openai.types.responses.response_create_params import ResponseCreateParamsNonStreaming as Params
    else:
        from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming as Params
    return set(Params.__annotations__)


def check(api, body):
    require(not re.search("[\ud800-\udfff]", json.dumps(body, ensure_ascii=False)), "no low surrogate in string")
    require(not set(body) - known_fields(api), f"Unknown parameter: {sorted(set(body) - known_fields(api))}")
    require(body.get("stream") or "stream_options" not in body, "stream_options needs stream")
    require(body.get("tools") != [], "tools: must not be empty")
    {"anthropic": _check_messages, "openai": _check_responses, "compatible": check_chat}[api](body)


def _check_tools(tools, schema_key):
    names = [tool["name"] for tool in tools]
    require(len(set(names)) == len(names), "Tool names must be unique")
    require(all(map(NAME.fullmatch, names)), "tools.name: does not match the pattern")
    require(all(tool[schema_key].get("type") == "object" for tool in tools), "a tool's schema must be an object")


def _check_hosted_schemas(schemas):
    for schema in schemas:
        require(not {"anyOf", "oneOf", "allOf"} & set(schema), "no oneOf, allOf or anyOf at the top level")
        require('"items": [' not in json.dumps(schema), "the schema must match JSON Schema draft 2020-12")


def _check_call(call_id, name, arguments, seen, ids=NAME):
    require(ids.fullmatch(call_id) and call_id not in seen, f"call id {call_id!r} is malformed or repeated")
    require(NAME.fullmatch(name), f"call name {name!r} does not match the pattern")
    require(isinstance(arguments, dict), "a call's arguments must be an object")
    seen.add(call_id)


def _parsed(arguments):
    try:
        return json.loads(arguments)
    except (TypeError, ValueError):
        return None


def check_chat(body, extra_keys=("reasoning_content",), ids=NAME):
    _check_tools([tool["function"] for tool in body.get("tools", [])], "parameters")
    seen, unanswered, previous = set(), set(), None
    for index, message in enumerate(body["messages"]):
        role = message["role"]
        require(set(message) <= {"role", "content", "tool_calls", "tool_call_id", *extra_keys}, "extra keys")
        require(role != "system" or index == 0, "the system message must come first")
        require(role == "tool" or role != previous, "roles must alternate")
        require(message.get("content") or message.get("tool_calls"), "a message needs content or tool_calls")
        require(message.get("content") != "" and message.get("tool_calls") != [], "empty content or tool_calls")
        if role == "tool":
            require(message["tool_call_id"] in unanswered, "a tool message must answer a call before it")
            unanswered.remove(message["tool_call_id"])
        else:
            require(not unanswered, "each call must be followed by its tool message")
        for call in message.get("tool_calls", []):
            _check_call(call["id"], call["function"]["name"], _parsed(call["function"]["arguments"]), seen, ids)
            unanswered.add(call["id"])
        previous = role
    require(not unanswered and previous in ("user", "tool"), "the last message must be the user's or a tool's")


def _check_responses(body):
    require(body.get("store") is False, "this organisation keeps no data, so store must be false")
    tools = body.get("tools", [])
    _check_tools(tools, "parameters")
    _check_hosted_schemas(tool["parameters"] for tool in tools)
    require(all(tool.get("strict") is False for tool in tools), "strict mode makes every parameter required")
    for schema in (schema for tool in tools for schema in tool["parameters"]["properties"].values()):
        require(schema.get("type") != "array" or "items" in schema, "array schema missing items")
    seen, unanswered, items = set(), set(), body["input"]
    for index, item in enumerate(items):
        kind = item.get("type", "message")
        if kind == "reasoning":
            require(item.get("encrypted_content") == signature(body, items[:index]), "reasoning cannot be verified")
            require(index + 1 < len(items) and items[index + 1].get("id"), "reasoning without its following item")
        elif kind == "function_call":
            _check_call(item["call_id"], item["name"], _parsed(item["arguments"]), seen)
            unanswered.add(item["call_id"])
        elif kind == "function_call_output":
            require(item["call_id"] in unanswered, "No tool call found for function call output")
            unanswered.remove(item["call_id"])
        else:
            require(kind == "message" and item["content"], "a message needs content")
    require(not unanswered, "No tool output found for function call")


def _check_messages(body):
    require("max_tokens" in body, "max_tokens: Field required")
    tools = body.get("tools", [])
    _check_tools(tools, "input_schema")
    _check_hosted_schemas(tool["input_schema"] for tool in tools)
    parameters = [name for tool in tools for name in tool["input_schema"].get("properties", {})]
    require(all(map(PARAMETER.fullmatch, parameters)), "Property keys do not match the pattern")
    seen, unanswered, messages = set(), [], body["messages"]
    require(messages and messages[0]["role"] == "user", "the first message must be the user's")
    for index, message in enumerate(messages):
        blocks = message["content"]
        require(blocks, "all messages must have non-empty content")
        opening = [block.get("tool_use_id") for block in blocks[: len(unanswered)]]
        require(set(opening) == set(unanswered), "tool_result blocks must open the message after their tool_use")
        require(sum(block["type"] == "tool_result" for block in blocks) == len(unanswered), "unexpected tool_use_id")
        unanswered = []
        for block in blocks:
            if block["type"] == "text":
                require(block["text"].strip(), "text content blocks must contain non-whitespace text")
            elif block["type"] == "thinking":
                require(block["signature"] == signature(body, messages[:index]), "Invalid signature in thinking block")
            elif block["type"] == "tool_use":
                require(tools, "Requests which include tool_use blocks must define tools")
                _check_call(block["id"], block["name"], block["input"], seen)
                unanswered.append(block["id"])
            else:
                require(block["type"] == "tool_result", f"unknown block type {block['type']}")
                require(block["content"] or not block.get("is_error"), "content cannot be empty if is_error is true")
    require(not unanswered, "tool_use ids were found without tool_result blocks")
