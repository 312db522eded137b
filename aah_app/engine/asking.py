"""Decide whether a reply in plain text asks the user something: by rules, or by a model that was named for it."""

from langchain_core.messages import HumanMessage, SystemMessage

from aah_app.core import events as ev
from aah_app.core.questions import asks_user
from aah_app.core.state import SessionState
from aah_app.models.base import Model, ModelError, ModelRequest
from aah_app.models.text import finished_text, json_objects, object_schema, quoted, total_usage

_INSTRUCTIONS = (
    "You get a user's request and an assistant's reply, in any language. The reply is a question if the assistant "
    "needs something from the user before it can go on, even where it has no question mark. It is an answer if it "
    "gives a result or gives up, even where it ends by offering more help. Reply with one JSON object whose key "
    '"kind" is "question" or "answer".'
)
_SCHEMA = object_schema(kind={"enum": ["question", "answer"]})


def read_by_rules(reply: ev.Reply, config: ev.Config) -> ev.Reply:
    by_rules = config.asking == "text" and config.classifier is None
    return reply.model_copy(update={"asks": True}) if by_rules and reply.is_text and asks_user(reply.text) else reply


async def read_by_model(state: SessionState, model: Model, spec: str) -> ev.Classified:
    exchange = quoted({"request": state.query, "reply": state.replies[-1].text})
    reply = await model.complete(
        ModelRequest([SystemMessage(_INSTRUCTIONS), HumanMessage(exchange)], json_schema=_SCHEMA)
    )
    text = finished_text(reply, f"The classifier {spec}")
    kinds = [str(found.get("kind")) for found, _, _ in json_objects(text)] or [text]
    kind = kinds[0].strip(' ."\n').lower()
    if kind not in ("question", "answer"):
        raise ModelError(f"The classifier {spec} said neither 'question' nor 'answer'. Retry, or name another.")
    return ev.Classified(asks=kind == "question", by=spec, usage=total_usage(reply))
