"""A history that the strictest Chat Completions servers accept, whichever model wrote it."""

import re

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
    used: set[str] = set()
    for turn in logged:
        if turn.role == "tool":
            turn.call_id = sent_ids.get(turn.call_id, turn.call_id)
        elif turn.role == "assistant":
            turn.provider = turn.provider if turn.provider.get("for") == name else {}
            _set_ids(turn, sent_ids, used, model)
        elif turns and turns[-1].role == "tool":  # Mistral's API and chat templates let no user follow a tool
            turns.append(Turn("assistant", _BRIDGE))
        turns.append(turn)
    return system, turns


def _set_ids(turn: Turn, sent_ids: dict[str, str], used: set[str], model: str) -> None:
    given = iter(turn.provider.get("ids", ()))
    for index, call in enumerate(turn.calls):
        sent = next(given, "")
        # An id with a structure is read by the model, so it may recur in a later turn. Any other only pairs messages.
        clashes = sent in used and (_OPAQUE_ID.fullmatch(sent) or any(each.id == sent for each in turn.calls[:index]))
        sent_ids[call.id] = sent = sent if sent and not clashes else _new_id(call, len(sent_ids), model)
        used.add(sent)
        turn.calls[index] = WireCall(sent, call.name, call.arguments)


def _new_id(call: WireCall, position: int, model: str) -> str:
    if "kimi" in model.lower():  # it finds a tool's name in the id
        return f"functions.{call.name}:{position}"
    return call.id if _PORTABLE_ID.fullmatch(call.id) else fingerprint(call.id)[:9]
