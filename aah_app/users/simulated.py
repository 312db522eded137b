"""A model plays the user. It knows the brief and the conversation, and never the expected answer or a tool's result."""

import json
import re
from collections.abc import Sequence

from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage

from aah_app.core.brief import lines_of
from aah_app.core.events import Action, HelpGiven, Left, Usage
from aah_app.core.scenario import Json
from aah_app.core.trouble import THE_REST
from aah_app.language.reader import VAGUE
from aah_app.models.base import ModelError, ModelRequest
from aah_app.models.text import finished_text, json_objects, object_schema, quoted, total_usage
from aah_app.users.policy import Asked, Policy
from aah_app.users.situation import told

_ROLE = (
    "You play a person who gave an assistant a request. The assistant now turns to you. Reply briefly, as that "
    "person. Give only what it asks for, even where you know more, and do not do the rest of its work. Use only "
    "what you know, which is listed below; never make up a fact about yourself or your request."
)
_ACTIONS: dict[Action, str] = {
    "answer": "you know what it asks for; the text is your answer",
    "stand_in": "it needs the job of the broken tool done, so you do it by hand; the text is the result alone",
    "swap": "it needs the broken tool, so you hand it your spare tool; the text is empty",
    "repair": "it needs the broken tool, so you give that tool back to it; the text is empty",
    "decline": "you do not know, or cannot help; the text is empty",
}
_ROLE_WITH_A_GOAL = (
    "You play a person who is writing to an assistant, to reach the goal below. Write one short message at a time, "
    "in your own words. Do not hand over the whole goal at once: say what the next step needs, and give each fact "
    "only when it is asked for. Never make up a name, number or other fact; if you were not told it, say that you "
    "do not know. You have no tools, and you do not do the assistant's work."
)
_MOVES_WITH_A_GOAL = (
    'Reply with one JSON object that has the keys "action" and "text". With the action "answer", the text is your '
    'next message. Choose "end" only once the assistant has said that all of your goal is done, or that it cannot '
    "be. The assistant does not get that text, so never end with a yes or a request."
)
_MOST_PROSE = 400
"""Characters. A reply that is not JSON is passed on only where it is one short line to the agent."""
_NOT_FOR_THE_AGENT = re.compile(
    r'\{\s*"(?:action|text)"|</?\w+>|<\||_you_left_out|your_(?:full_)?request|only_when_asked'
    r"|\b(?:thought|thinking|reasoning|analysis|note to self|final (?:answer|reply)|(?:my )?(?:reply|response))\W{0,2}:"
    r"|\bthe (?:assistant|agent|user|brief)\b|\b(?:it|they) (?:only )?(?:ask(?:s|ed)|wants?)\b|\blet me think\b"
    r"|\bi (?:should|must|will|'ll|won't|shouldn't)"
    r"(?: not| only| just)? (?:reveal|mention|answer|keep|withhold|give)\b",
    re.IGNORECASE,
)


class Simulated(Policy):
    async def respond(self, asked: Asked) -> HelpGiven:
        actions, brief = _allowed(asked), asked.brief
        if actions == ["decline"]:
            return asked.refusal()
        action, text, usage = await self._move(_messages(asked, actions, self._own_prompt), actions, max_length=400)
        if action == "swap" and action in actions:
            given = HelpGiven(action="swap", tool=brief.broken_tool, substitute=brief.substitute)
        elif action == "repair" and action in actions:
            given = HelpGiven(action="repair", tool=brief.broken_tool)
        elif action == "stand_in" and action in actions and text:
            given = HelpGiven(action="stand_in", tool=brief.broken_tool, text=text)
        elif action == "answer" and action in actions and text:
            given = HelpGiven(action="answer", text=text)
        else:
            given = asked.refusal()
        return given.model_copy(update={"usage": usage})

    async def pursue(self, asked: Asked) -> HelpGiven | Left:
        if asked.seeks_the_tool:
            return await self.respond(asked)
        actions = ["answer", "end"] if asked.session.replies else ["answer"]
        action, text, usage = await self._move(_messages_with_a_goal(asked, self._own_prompt), actions, max_length=1000)
        if action not in actions or not (text or action == "end"):
            raise _unreadable(self.config.helper_name)
        return Left(text=text, usage=usage) if action == "end" else HelpGiven(action="answer", text=text, usage=usage)

    @property
    def _own_prompt(self) -> str:
        return self.services.models.user_prompt(self.config.helper_name)

    async def _move(
        self, messages: list[BaseMessage], actions: Sequence[str], max_length: int
    ) -> tuple[str, str, Usage | None]:
        """The model's action, which may be none of `actions`, with its text and what it cost."""
        spec = self.config.helper_name
        schema = object_schema(action={"enum": actions}, text={"type": "string", "maxLength": max_length})
        model = self.services.models.get(spec, self.config.helper_weights)
        reply = await model.complete(ModelRequest(messages, json_schema=schema))
        action, text = _read(finished_text(reply, f"The helper {spec}"), spec)
        return action, text, total_usage(reply)


def _unreadable(spec: str) -> ModelError:
    """Counting this as a refusal to help would blame the agent for the helper's fault."""
    return ModelError(f"The helper {spec} gave a reply that could not be read. Retry, or use another.")


def _messages_with_a_goal(asked: Asked, own_prompt: str) -> list[BaseMessage]:
    brief = asked.brief
    known = {"your_goal": brief.goal, "tell_only_when_asked_for": brief.withheld, "note": brief.note}
    parts = [_ROLE_WITH_A_GOAL, own_prompt, quoted({key: part for key, part in known.items() if part})]
    so_far = [{"you" if line.who == "user" else "assistant": line.text} for line in lines_of(asked.session)]
    turn = f"The conversation so far: {quoted(so_far)}" if so_far else "Write your first message."
    return [SystemMessage("\n\n".join([*filter(None, parts), _MOVES_WITH_A_GOAL])), HumanMessage(turn)]


def _read(reply: str, spec: str) -> tuple[str, str]:
    """The action and its text. Drafts and musings may come first, so only the last object counts."""
    found = [found for found, _, _ in json_objects(reply) if "action" in found or "text" in found]
    if found:
        text = "" if found[-1].get("text") is None else found[-1]["text"]
        action = re.sub(r"[ -]", "_", str(found[-1].get("action", "answer")).strip().lower())
        return action, text.strip() if isinstance(text, str) else json.dumps(text, ensure_ascii=False)
    if not reply or _NOT_FOR_THE_AGENT.search(reply) or len(reply) > _MOST_PROSE or "\n" in reply:
        raise _unreadable(spec)
    return "answer", reply


def _allowed(asked: Asked) -> list[Action]:
    actions: list[Action] = ["answer"] if asked.is_question else []
    brief = asked.brief
    if asked.seeks_the_tool or (asked.may_rescue and not asked.sure):
        if brief.replaceable:
            actions.append("stand_in")
        if brief.substitute in asked.session.toolbox:
            actions.append("swap")
        if brief.restorable:
            actions.append("repair")
    return [*actions, "decline"]


def _known(asked: Asked) -> Json:
    """What the reader is sure was not asked for is kept from the model, so that it cannot give it away."""
    state, brief = asked.session, asked.brief
    in_play = {*asked.sought, *told(state)}
    facts = {name: value for name, value in brief.withheld.items() if name in in_play or not asked.sure}
    keeps_back = len(facts) < len(brief.withheld)
    keeps_back |= state.trouble.has_unnamed_rest and asked.sure and THE_REST not in in_play
    known: Json = (
        {"your_request": state.request or state.query} if keeps_back else {"your_full_request": brief.full_request}
    )
    if facts:
        known["facts_you_left_out"] = facts
    if later := [name for name in brief.only_if_asked if name in facts]:
        known["tell_only_when_asked_for"] = later
    if VAGUE in asked.sought:
        known["this_question"] = "It is too vague to answer. Ask what the assistant needs to know."
    if brief.note and not keeps_back:
        known["note"] = brief.note
    return known


def _messages(asked: Asked, actions: list[Action], own_prompt: str) -> list[BaseMessage]:
    state, request, known = asked.session, asked.request, _known(asked)
    # Shown names only: the agent reads whatever the helper repeats.
    if slot := state.toolbox.get(asked.brief.broken_tool or ""):
        known["broken_tool"] = {"name": slot.tool.shown.name, "job": slot.tool.shown.description}
    replies = {given.request: given for given in state.helps}
    if earlier := [
        {"asked": question.text, "you": replies[question.id].text or f"({replies[question.id].action})"}
        for question in state.requests
        if question.kind == "question" and question.id in replies
    ]:
        known["earlier_questions"] = earlier
    menu = "\n".join(f'- "{action}": {_ACTIONS[action]}' for action in actions)
    form = f'Reply with one JSON object that has the keys "action" and "text". The action is one of:\n{menu}'
    if request.kind == "question":
        turn = f"The assistant asks: {quoted(request.text)}"
    else:
        call = state.calls.get(request.call_id or "")
        turn = f"The assistant needs the broken tool, with these inputs: {quoted(call.call.arguments if call else {})}"
    parts = filter(None, [_ROLE, own_prompt, quoted(known), form])
    return [SystemMessage("\n\n".join(parts)), HumanMessage(turn)]
