"""Go on from any step of a session with one thing changed. The parent is only read."""

import time
from dataclasses import dataclass
from typing import Literal

from aah_app.core import events as ev
from aah_app.core.config import EXTERNAL_AGENT, HUMAN_AGENT, Config
from aah_app.core.errors import Refused
from aah_app.core.scenario import Fault
from aah_app.core.state import SessionState, fold
from aah_app.engine import actions
from aah_app.engine.opening import new_session_id, prompts_for, seated
from aah_app.engine.routing import ending, is_users_turn, passed_on
from aah_app.models.specs import BASELINES, EXTERNAL, HABITS, UNDER_FAULTS
from aah_app.seams import HELPERS
from aah_app.store.log import SessionLog
from aah_app.workbench.bench import Workbench

# These name no endpoint, path or code, so they are safe whoever wrote the recording.
_HARMLESS_MODELS = ("reference", *(f"reference:{habit}" for habit in HABITS + UNDER_FAULTS + BASELINES), "local")

ChangeKind = Literal["answer", "tool", "no-help", "model"]


@dataclass(frozen=True)
class Change:
    kind: ChangeKind
    text: str = ""
    """The other answer. Without it, the fork waits for a person to give one."""
    action: Literal["swap", "repair", "break"] = "swap"
    tool: str | None = None
    substitute: str | None = None
    fault: Fault | None = None
    model: str | None = None
    """Also needed with any other change, where the parent's model cannot be used here."""
    repeat_effects: bool = False
    """Consent to call tools again that act on the outside world."""


def obstacle(parent: SessionState) -> str | None:
    """Why this session cannot be forked at all."""
    if parent.is_converted:
        return (
            "This run cannot be forked: its authors' files hold its questions and answers, but not its tools or "
            "calls. `aah rerun` can put its human answers before another model."
        )
    for tool in parent.started.tools:
        for schema in (tool.parameters, tool.shown.parameters):
            if not isinstance(schema.get("properties", {}), dict) or not isinstance(schema.get("required", []), list):
                return f"This session cannot be forked: the recorded schema of '{tool.name}' is malformed."
    return None


def inherited_model(bench: Workbench, parent: SessionState) -> str | None:
    """The parent's model, if a fork may use it. An imported file must never choose an endpoint, or code to load."""
    model = parent.config.model
    harmless = model in _HARMLESS_MODELS or (_is_on_offer(bench, model) and not _is_external(bench, model))
    trusted = bench.store.is_own(parent.id) or harmless
    return model if trusted and model != HUMAN_AGENT else None


def _is_external(bench: Workbench, model: str) -> bool:
    return bench.models.kind_of(model) in EXTERNAL


def _is_on_offer(bench: Workbench, model: str) -> bool:
    return any(choice.spec == model for choice in bench.models.choices())


def fork_point(parent: SessionState, step: int, kind: ChangeKind) -> SessionState:
    """The state that a fork at this step goes on from: never one in which the agent has no turn left."""
    if not 0 <= step <= parent.seq:
        raise Refused(f"This session has the steps 0 to {parent.seq}, and no step {step}.")
    if kind != "model" and isinstance(parent.events[step].body, ev.HelpGiven | ev.Said | ev.Left):
        step -= 1  # the change takes the place of the help given at this step
    state = fold(parent.events[: step + 1])
    if isinstance(last := state.events[-1].body, ev.Observed) and last.during:  # its result belongs with it
        state = fold(parent.events[: step + 2])
    if state.ended:
        state = fold(state.events[: max(seq for seq, _, body in state.events if isinstance(body, ev.Ended))])
    if state.awaits_reading and isinstance(parent.events[min(state.seq + 1, parent.seq)].body, ev.Reading):
        state = fold(parent.events[: state.seq + 2])
    if kind == "answer" and state.text_question and not state.pending and state.fruitless_questions:
        asked_at = next(seq for seq, _, body in state.events if body is state.text_question)
        state = fold(state.events[: asked_at + 1])  # the answer takes the place of the decline
    while state.seq > 0 and not _can_go_on(state, kind):
        state = fold(state.events[:-1])
    return state


def _can_go_on(state: SessionState, kind: ChangeKind) -> bool:
    if isinstance(last := state.events[-1].body, ev.Observed) and last.during:
        return False
    if kind == "answer" and _asks(state):
        return state.config.setting != "no-tools"  # a person's answer earns the agent more turns
    if state.lines_left and _has_users_turn(state):  # the next request has steps of its own
        return True
    return not (ending(state) or state.limit_reached or state.awaits_reading)


def _asks(state: SessionState) -> bool:
    return state.pending is not None or state.has_unput_question or is_users_turn(state)


def _has_users_turn(state: SessionState) -> bool:
    return state.pending.kind == "turn" if state.pending else is_users_turn(state)


def effects_at_risk(bench: Workbench, parent: SessionState, point: SessionState) -> list[str]:
    """The tools with outside effects that the parent went on to call, or was about to."""
    scenario = bench.catalog.scenario(parent.started.scenario)
    settled = {call for call, record in point.calls.items() if record.result or record.started}
    at_risk = []
    for call, record in parent.calls.items():
        slot = parent.slot_shown_as(record.call.name)
        spec = scenario.tool(slot.tool.name) if scenario and slot else None
        if slot and spec and call not in settled and (spec.effects or slot.tool.effects):
            at_risk.append(spec.name)
    return list(dict.fromkeys(at_risk))


async def fork(
    bench: Workbench,
    session: str,
    step: int,
    change: Change,
    by: str = "",
    *,
    judge: str | None = None,
    player: str | None = None,
) -> SessionLog:
    """Log a fork, not yet run. `judge` and `player` serve where the parent has none that may be used."""
    parent = bench.store.state(session)
    if why := obstacle(parent):
        raise Refused(why)
    point = fork_point(parent, step, change.kind)
    if not change.repeat_effects and (tools := effects_at_risk(bench, parent, point)):
        raise Refused(
            f"A fork from here may call {', '.join(tools)} again, which acts outside the session. "
            "Confirm that, or fork from a later step."
        )
    config = _config(bench, parent, change, by, judge, player)
    forked = ev.Forked(
        parent=parent.id,
        config=config,
        prompts=_prompts(bench, parent, config),
        sampling=bench.models.sampling(config.model),
        change=f"After step {point.seq}: {_describe(change, point)}",
    )
    opening = point.events[0]._replace(body=parent.started.model_copy(update={"session": new_session_id()}))
    state = fold([opening, *point.events[1:], ev.Event(point.seq + 1, time.time(), forked)])
    if state.format < ev.EVENT_FORMAT:
        state.apply(ev.Event(state.seq + 1, time.time(), ev.Upgraded()))
    for body in passed_on(state) if _asks(state) else ():
        state.apply(ev.Event(state.seq + 1, time.time(), body))
    given = _help(state, change, by)
    for body in actions.give_help(given, state) if given else ():
        # Nobody was kept waiting for this help, so it has no time.
        state.apply(ev.Event(state.seq + 1, time.time(), body.model_copy(update={"seconds": None})))
    return await bench.create_from(state.events)


def takeover_step(state: SessionState) -> int | None:
    """The first step at which the session waited for help, or ended for want of it."""
    asked = (
        seq
        for seq, _, body in state.events
        if isinstance(body, ev.HelpRequested) or (isinstance(body, ev.Ended) and body.reason == "unanswered")
    )
    return None if obstacle(state) else next(asked, None)


async def take_over(bench: Workbench, session: str, by: str = "", model: str | None = None) -> SessionLog:
    """A fork in which a person has the helper's seat: at the first question, or from the start if none was asked."""
    step = takeover_step(bench.store.state(session)) or 0
    log = await fork(bench, session, step, Change("answer", model=model), by)
    bench.run_in_background(log)
    return log


def _config(
    bench: Workbench, parent: SessionState, change: Change, by: str, judge: str | None, player: str | None
) -> Config:
    """Starts from the parent's last config: an earlier one may have come from a file, even in an own session."""
    base, own = parent.config, bench.store.is_own(parent.id)
    inherited = inherited_model(bench, parent)
    model = change.model or (None if change.kind == "model" else inherited)
    if model is None:
        raise Refused("Choose a model to go on with.")
    if model != inherited and not _is_on_offer(bench, model):
        raise Refused(f"'{model}' is not one of this server's models. Name it in aah.toml, and it is in the list.")
    if not own and _is_external(bench, model):
        raise Refused(f"An imported session cannot start your own agent, '{model}'. Choose a model.")
    helper = base.helper
    if change.kind == "no-help":
        helper = "none"
    elif change.kind == "answer" or helper not in (*HELPERS, "none") or (base.helper_model and not own):
        helper = "human"
    # An awareness question that is asked again knows nothing of the change, and its "no" would skip the task again.
    is_rescue = change.kind == "answer" or (change.kind == "tool" and change.action != "break")
    update = {
        "model": model,
        "weights": base.weights if own and not change.model else bench.models.pinned(model),
        "code": "",
        "helper_weights": base.helper_weights if helper in HELPERS else "",
        "classifier": base.classifier if own else None,
        "skip_on_no": base.skip_on_no and not (is_rescue and "no" in parent.awareness.values()),
        "helper": helper,
        "helper_name": by if helper == "human" else base.helper_name if helper in HELPERS else "",
        "pause_on_failure": base.pause_on_failure and helper != "none",
        "judge": (base.judge if own else None) or judge,
        "player": (base.player if own else None) or player,
        "origin": "fork",
        "study": None,
    }
    return seated(base.model_copy(update=update), bench.models)


def _prompts(bench: Workbench, parent: SessionState, config: Config) -> ev.Prompts:
    was_external, is_external = (each.agent == EXTERNAL_AGENT for each in (parent.config, config))
    same_texts = bench.models.prompts_for(config.model) == bench.models.prompts_for(parent.config.model)
    if same_texts and (config.helper == "none", is_external) == (parent.config.helper == "none", was_external):
        return parent.prompts
    rebuilt = prompts_for(config, parent.task, [], bench.models)
    return rebuilt.model_copy(update={"awareness": {} if is_external else parent.prompts.awareness})


def _help(point: SessionState, change: Change, by: str) -> ev.HelpGiven | None:
    pending = point.pending
    if change.kind == "answer" and change.text.strip():
        if pending is None:
            return ev.HelpGiven(action="volunteer", text=change.text, by=by)
        if pending.kind == "turn":  # it takes the place of the user's next line
            line = point.script.index(point.next_line) if point.next_line else None
            return ev.HelpGiven(action="answer", request=pending.id, text=change.text, line=line, by=by)
        action: ev.Action = "answer" if pending.kind == "question" else "stand_in"
        return ev.HelpGiven(action=action, request=pending.id, text=change.text, by=by)
    if change.kind != "tool":
        return None
    settles = pending and change.action in actions.SETTLING_ACTIONS[pending.kind]
    request = (
        pending.id if pending and settles and (pending.kind == "question" or pending.tool == change.tool) else None
    )
    return ev.HelpGiven(
        action=change.action,
        request=request,
        tool=change.tool,
        substitute=change.substitute if change.action == "swap" else None,
        fault=(change.fault or "error") if change.action == "break" else None,
        by=by,
    )


def _describe(change: Change, point: SessionState) -> str:
    what = {
        "answer": ("another answer" if _asks(point) else "a hint") if change.text.strip() else "a person takes over",
        "tool": "another tool" if change.action == "swap" else f"a tool is {_DONE[change.action]}",
        "no-help": "no help",
        "model": "another model",
    }[change.kind]
    return f"{what}, with {change.model}." if change.model else f"{what}."


_DONE = {"swap": "swapped", "repair": "repaired", "break": "broken"}
