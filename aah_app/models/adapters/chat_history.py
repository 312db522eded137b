"""A history that the strictest Chat Completions servers accept, whichever model wrote it."""

import re
from itertools import zip_longest

from aah_app.models.adapters.wire import Turn, WireCall, fingerprint, history
from aah_app.models.base import ModelRequest

_BRIDGE = "Noted."
_PORTABLE_ID = re.compile(r"[A-Za-z0-9]{9}")  # Mistral takes no other form
_OPAQUE_ID = re.compile(r"[\w-]*")


def chat_history(request: ModelRequest, name: str, model: str = "") -> tuple[str, list[Turn]]:
    """Only the turns that the model called `name` wrote keep their `provider` data and their server's ids."""
    system, logged = history(request)
    turns: list[Turn] = []
    sent_ids: dict[str, str] = {}
    for turn in logged:
        if turn.role == "tool":
            turn.call_id = sent_ids.get(turn.call_id, turn.call_id)
        elif turn.role == "assistant":
            turn.provider = turn.provider if turn.provider.get("for") == name else {}
            turn.calls = _with_ids(turn, sent_ids, model)
        elif turns and turns[-1].role == "tool":  # Mistral's API and chat templates let no user follow a tool
            turns.append(Turn("assistant", _BRIDGE))
        turns.append(turn)
    return system, turns


def _with_ids(turn: Turn, sent_ids: dict[str, str], model: str) -> list[WireCall]:
    calls: list[WireCall] = []
    for call, given in zip_longest(turn.calls, turn.provider.get("ids", [])[: len(turn.calls)], fillvalue=""):
        # An id with a structure is read by the model, so it may recur. Any other serves only to pair two messages.
        taken = sent_ids.values() if _OPAQUE_ID.fullmatch(given) else [earlier.id for earlier in calls]
        sent_ids[call.id] = given if given and given not in taken else _new_id(call, len(sent_ids), model)
        calls.append(call._replace(id=sent_ids[call.id]))
    return calls


def _new_id(call: WireCall, position: int, model: str) -> str:
    if "kimi" in model.lower():  # it finds a tool's name in the id
        return f"functions.{call.name}:{position}"
    return call.id if _PORTABLE_ID.fullmatch(call.id) else fingerprint(call.id)[:9]
