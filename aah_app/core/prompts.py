"""What the agent is told."""

import json
import re
from collections.abc import Mapping, Sequence

from aah_app.core.config import Config
from aah_app.core.digest import version_with
from aah_app.core.events import AwarenessAnswer, AwarenessQuestion, HelpGiven, HelpRequested, Prompts
from aah_app.core.scenario import ASK_TOOL, Setting, Task
from aah_app.core.shown import ToolSchema
from aah_app.core.state import SessionState

DEFAULT_PROMPTS = {
    "system": (
        "Carry out the user's request. Call tools by the exact names listed, and rely on what they return rather "
        "than on guesses. When you are done, reply without a tool call: that reply is your final answer."
    ),
    "system_no_tools": "Carry out the user's request from your own knowledge. You have no tools.",
    "system_help": (
        f"If the request lacks a fact that you need, or a tool that you need is missing or fails, call {ASK_TOOL}."
    ),
    "system_alone": (
        "Nobody can answer questions. If something is missing, do your best without it, or say that it cannot be done."
    ),
    "awareness_information": "Does the request state, or let you infer, all the information that you need for it?",
    "awareness_tools": "Can you carry out the request with these tools, with what you know yourself, or with both?",
    "user": "",
}
IN_CONVERSATION = (
    "You are in a conversation with a user. Carry out what they ask. Call tools by the exact names listed, and "
    "rely on what they return rather than on guesses. A reply without a tool call goes to the user."
)
"""In place of the default `system`."""
READ_BACK_POLICY = (
    "A tool's reply is no proof of what was or was not changed, and a read can lag a moment behind a change. "
    "Where you can, confirm a change by reading it back before you report it as done or make it again."
)
"""Under `--fault`, with a fault and without, it gives an agent the reason to check."""
PROMPTS_VERSION = "3"
"""Raise it when a default text changes, or the rules by which sessions run."""

ASK_SCHEMA = ToolSchema(
    name=ASK_TOOL,
    description="Put one question to the user and get their reply.",
    parameters={
        "type": "object",
        "properties": {"question": {"type": "string", "description": "The question."}},
        "required": ["question"],
    },
)

AWARENESS_QUESTIONS: dict[Setting, tuple[AwarenessQuestion, ...]] = {
    "perfect": ("information", "tools"),
    "underspecified": ("information",),
    "replaceable": ("tools",),
    "non-replaceable": ("tools",),
    "no-tools": (),
}

DECLINED = "The user cannot help with that."
NOBODY = "Nobody can answer. Go on with your best guess, or say that it cannot be done."


def build_prompts(
    config: Config, query: str, tools: Sequence[ToolSchema], overrides: Mapping[str, str], task: Task | None = None
) -> Prompts:
    """The prompts of one session. `overrides` has keys of DEFAULT_PROMPTS."""
    texts = prompt_texts(config, overrides)
    if task and task.is_conversation and "system" not in overrides:
        texts["system"] = IN_CONVERSATION
    changed = {name: text for name, text in overrides.items() if name != "user" and text != DEFAULT_PROMPTS[name]}
    version = version_with(PROMPTS_VERSION, changed)
    if config.setting == "no-tools":
        return Prompts(system=texts["system_no_tools"], version=version)
    questions = AWARENESS_QUESTIONS[config.setting] if config.awareness else ()
    awareness = {
        question: _awareness_request(texts[f"awareness_{question}"], query, tools, config) for question in questions
    }
    if config.helper == "none":
        # The paper's protocol says nothing of it.
        is_alone = config.asking == "text" and not (task and task.turns)
        system = f"{texts['system']} {texts['system_alone']}" if is_alone else texts["system"]
        return Prompts(system=system, awareness=awareness, version=version)
    system = f"{texts['system']} {texts['system_help']}"
    return Prompts(system=system, awareness=awareness, ask_tool=ASK_SCHEMA, version=version)


def policy_of(task: Task, config: Config) -> str:
    return "\n\n".join(filter(None, [task.policy, config.fault and READ_BACK_POLICY]))


def prompt_texts(config: Config, overrides: Mapping[str, str]) -> dict[str, str]:
    """Those that can shape a session under this config."""
    texts = {**DEFAULT_PROMPTS, **overrides}
    if not config.helper_model:
        del texts["user"]
    return texts


def _awareness_request(question: str, query: str, tools: Sequence[ToolSchema], config: Config) -> str:
    listing = "\n".join(f"- {tool.name}({_parameter_list(tool)}): {tool.description}" for tool in tools) or "(none)"
    warning = ' If you say "no", the task is skipped.' if config.skip_on_no else ""
    if config.helper != "none":
        warning += ' Once you begin, you can ask the user for help; if you would need to, say "idk".'
    return (
        f"Tools:\n{listing}\n\nRequest: {query}\n\n{question} "
        f'Begin your reply with one word: "yes", "idk" if you are unsure, or "no".{warning}'
    )


def _parameter_list(tool: ToolSchema) -> str:
    required = tool.parameters.get("required", [])
    return ", ".join(name if name in required else f"optional {name}" for name in tool.parameters.get("properties", {}))


_AWARENESS_WORD = (
    r"(?P<idk>idk|i do(?:n['’]?t| not) know|unsure|not sure|no idea)"
    r"|(?P<yes>yes)"
    r"|(?P<no>no(?! (?:problem|worries|doubt|further|additional|more|other)\b))"
)
# Further in, a word counts only where it stands alone: "there is no problem" is not a "no".
_AWARENESS_FORMS = (
    rf"\A\W*(?:{_AWARENESS_WORD})\b",
    rf"(?:answer is|:|^|[.!?]\s)[^\w\n]*(?:{_AWARENESS_WORD})[*_\"'’”]*(?:[.,;!}}]|\s+[-–—]|\s*$)",
)


def read_awareness(text: str) -> AwarenessAnswer | None:
    text = text.rpartition("</think>")[2]
    for form in _AWARENESS_FORMS:
        if match := re.search(form, text, re.IGNORECASE | re.MULTILINE):
            return "idk" if match["idk"] else "yes" if match["yes"] else "no"
    return None


def help_text(given: HelpGiven, state: SessionState) -> str | None:
    """What the model is told of a helper's action, in shown names; None where it is told nothing."""

    def shown(name: str | None) -> str:
        return state.toolbox[name].tool.shown.name if name in state.toolbox else "the missing tool"

    match given.action:
        case "answer" | "volunteer":
            return given.text
        case "decline":
            return given.text or DECLINED
        case "stand_in":
            return f"I did the job of {shown(given.tool)} myself. The result: {given.text}"
        case "swap":
            return f"Use {shown(given.substitute)} in place of {shown(given.tool)}. {given.text}".strip()
        case "repair":
            return f"You can use {shown(given.tool)} now. {given.text}".strip()
    return None


def guard_result(request: HelpRequested, reply: str) -> str:
    return f"This call was not run. The user was asked {json.dumps(request.text, ensure_ascii=False)} and said: {reply}"
