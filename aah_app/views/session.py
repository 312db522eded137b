"""What the pages show of a session, as JSON. `ui/static/session.js` draws it."""

from aah_app.core.brief import brief_of
from aah_app.core.config import HUMAN_AGENT, Config
from aah_app.core.events import EVENT_FORMAT
from aah_app.core.scenario import Json
from aah_app.core.state import SessionState
from aah_app.core.toolbox import ToolSlot
from aah_app.engine.actions import can_answer_final_reply, tools_to_come
from aah_app.faults import fault_labels
from aah_app.models.specs import labelled
from aah_app.noise.schemas import inline_root, parameter_names
from aah_app.scoring.handling import mishandling
from aah_app.scoring.outcome import outcome_of
from aah_app.views.transcript import transcript


def agent_label(config: Config) -> str:
    name = "a person" if config.model == HUMAN_AGENT else labelled(config.model)
    if config.weights:
        name += f" ({config.weights.removeprefix('local:').rpartition('/')[2]})"
    return f"{name} + guard" if config.guard else name


def heading(state: SessionState, blind: bool = False) -> Json:
    config = state.config
    helper = "no help" if config.helper == "none" else f"{config.helper} help"
    has_trouble_built_in = state.task.ask and config.setting == "perfect"
    chips = ["as written" if has_trouble_built_in else config.setting, f"noise: {config.noise}"]
    if config.fault:
        chips.append(f"fault: {config.fault}")
    if config.behaviour:
        chips.append(f"user: {config.behaviour}")
    if not blind:
        chips += [agent_label(config), f"{helper}: {config.helper_name}" if config.helper_name else helper]
    if config.origin in ("practice", "fork", "bundled"):
        chips.append(config.origin)
    return {"id": state.id, "task": state.task_key, "chips": chips, "credit": state.started.credit}


def toolbox(state: SessionState) -> list[Json]:
    swapped_in = {slot.replaced_by for slot in state.toolbox.values()}
    return [_tool(slot, name in swapped_in) for name, slot in state.toolbox.items()]


def _tool(slot: ToolSlot, swapped_in: bool) -> Json:
    tool = slot.tool
    names = parameter_names(inline_root(tool.parameters))
    parameters: list[Json] = [{"name": name, "shown": tool.renamed.get(name, name)} for name in names]
    parameters += [{"name": None, "shown": name, "value": value} for name, value in tool.added.items()]
    return {
        "name": tool.name,
        "shown": tool.shown.name,
        "description": tool.shown.description,
        "state": slot.state,
        "fault": slot.fault,
        "replaced_by": slot.replaced_by,
        "swapped_in": swapped_in,
        "parameters": parameters,
    }


def result(state: SessionState, blind: bool = False) -> Json | None:
    """The end card. `blind` withholds the verdict."""
    if state.ended is None:
        return None
    if blind:
        return {"blind": True}
    outcome = outcome_of(state)
    usages = [usage for _, _, body in state.events if body.type in ("reply", "awareness") and (usage := body.usage)]
    return {
        "passed": outcome.passed,
        "reason": outcome.reason,
        "source": outcome.source,
        "mishandled": mishandling(state, outcome.passed),
        "can_grade": state.ended.reason != "skipped",
        "awareness": list(state.awareness.values()),
        "aware": outcome.aware,
        "unexpected_success": outcome.unexpected_success,
        "tokens": sum(usage.input_tokens + usage.output_tokens for usage in usages),
        "agent_seconds": state.agent_seconds,
        "human_seconds": sum(given.seconds or 0 for given in state.user_moves),
    }


def brief_view(state: SessionState) -> Json:
    return brief_of(state).model_dump(exclude={"conversation"}) | {"faults": fault_labels()}


def _conversation(state: SessionState) -> Json | None:
    if not (state.task.is_conversation or state.script):
        return None
    line = state.next_line
    return {
        "next": line and {"line": state.script.index(line), "text": line.text, "answers": line.answers},
        "can_end": bool(state.task.goal and state.replies and not line),
        "tools_to_come": tools_to_come(state),
    }


def live_view(state: SessionState, after: int, blind: bool = False) -> Json:
    """The helper's view. It holds nothing of the expected answer until the session has ended."""
    answered = {given.request for given in state.helps if given.helper == "human"}
    ending = state.ended.reason if state.ended else None
    ran_out = ending not in (None, "stopped")
    nobody_asked = ran_out and state.config.helper == "human" and not state.requests
    return {
        "seq": state.seq,
        "turn": len(state.replies),
        "status": state.status,
        "paused": state.paused,
        "error": "The model could not be reached." if blind and state.error else state.error,
        "heading": heading(state, blind),
        "is_of_earlier_release": state.format < EVENT_FORMAT and not ending,
        "entries": transcript(state, after, blind),
        "request": state.pending.model_dump() if state.pending and state.config.helper == "human" else None,
        "helped": state.config.helper == "human",
        "brief": brief_view(state),
        "conversation": _conversation(state),
        "toolbox": toolbox(state),
        "result": result(state, blind),
        "nobody_asked": nobody_asked,
        "can_reopen": can_answer_final_reply(state),
        "can_hint": ran_out and not blind and not outcome_of(state).passed,
        "unrated": [
            {"id": request.id, "text": request.text}
            for request in state.requests
            if request.kind == "question" and request.id in answered and request.id not in state.ratings
        ],
    }
