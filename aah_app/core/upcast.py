"""Read the events of earlier releases as today's. The stored ones stay as they are, for checksums and merging."""

from aah_app.core import events as ev
from aah_app.core.config import HUMAN_AGENT, Config
from aah_app.core.digest import version_with

FORMAT_1_WEIGHTS = "local:HuggingFaceTB/SmolLM2-1.7B-Instruct"
_FORMAT_1_AGENTS = {"reference": "scripted", HUMAN_AGENT: "person"}
_FORMAT_1_HELP = (
    " If the request lacks a fact that you need, or a tool that you need is missing or fails, call ask_human."
)
_FORMAT_1_SYSTEM = (
    "Carry out the user's request. Call tools by the exact names listed, and rely on what they return rather "
    "than on guesses. When you are done, reply without a tool call: that reply is your final answer.",
    "Carry out the user's request from your own knowledge. You have no tools.",
)


def upcast(body: ev.Body, event_format: int, config: Config) -> list[ev.Body]:
    """Today's events for one that was logged in that format, under that config."""
    match body:
        case ev.Started() | ev.Forked() if event_format == 1:
            return [body.model_copy(update={"config": _config(body.config), "prompts": _prompts(body.prompts)})]
        case ev.Reply() if body.is_text and config.classifier is None:
            return [body, ev.Reading(job="kind", chosen=[_kind(body.asks)], rules=event_format)]
        case ev.Classified():
            return [ev.Reading(job="kind", chosen=[_kind(body.asks)], by=body.by or "rules", usage=body.usage)]
        case ev.HelpGiven() if body.matched is not None:
            by = config.helper_model or "rules"
            return [ev.Reading(job="sought", chosen=body.matched, request=body.request, by=by), body]
        case ev.Scored():
            return [ev.Verdict(source="scorer", passed=None, by=body.scorer, results=body.results)]
    return [body]


def _kind(asks: bool) -> str:
    return "question" if asks else "answer"


def _config(config: Config) -> Config:
    """Format 1 logged neither the weights of a bare `local` nor the kind of agent."""
    update = {"agent": config.agent or _FORMAT_1_AGENTS.get(config.model, "")}
    if config.model == "local" and not config.weights:
        update["weights"] = FORMAT_1_WEIGHTS
    if config.helper_model == "local" and not config.helper_weights:
        update["helper_weights"] = FORMAT_1_WEIGHTS
    return config.model_copy(update=update)


def _prompts(prompts: ev.Prompts) -> ev.Prompts:
    """Format 1 logged no version, so the system prompt has to tell."""
    if prompts.version or not prompts.system:
        return prompts
    system = prompts.system.removesuffix(_FORMAT_1_HELP)
    changed = {} if system in _FORMAT_1_SYSTEM else {"system": system}
    return prompts.model_copy(update={"version": version_with("1", changed)})
