"""Getting a local model ready, as the pages see it: the one-time download, and loading it ahead of a session."""

import threading
from contextlib import suppress

from aah_app.core.config import HUMAN_AGENT
from aah_app.core.conversation import conversation
from aah_app.core.errors import AahError
from aah_app.core.scenario import Json
from aah_app.core.state import SessionState
from aah_app.models import local
from aah_app.models.base import ModelRequest
from aah_app.models.registry import Models


def preparation_of(models: Models, spec: str) -> Json | None:
    """What a local model still needs, with a `fraction` while that is under way. None where it needs nothing."""
    if spec == HUMAN_AGENT:
        return None
    try:
        resolved = models.resolve(spec)
        readiness = local.readiness(resolved.target or None) if resolved.kind == "local" else None
    except AahError as error:
        return {"text": str(error), "fraction": None, "can_download": False}
    if readiness is None or readiness.ready:
        return None
    return {"text": readiness.text, "fraction": readiness.fraction, "can_download": readiness.fraction is None}


def prepare_in_background(models: Models, spec: str) -> None:
    def prepare() -> None:
        with suppress(AahError):  # its readiness has the message
            local.prepare(models.resolve(spec).target or None)

    if (needed := preparation_of(models, spec)) and needed["can_download"]:
        threading.Thread(target=prepare, name="aah-download", daemon=True).start()


def warm_up(models: Models, spec: str, session: SessionState | None = None) -> threading.Thread | None:
    """Have a local model load, and begin on a session that may follow, while the person is busy.

    Returns at once, and never downloads.
    """
    with suppress(AahError):  # starting the session will say what is wrong
        if spec != HUMAN_AGENT and models.resolve(spec).kind == "local":
            model = models.get(spec)
            if isinstance(model, local.LocalModel):
                return model.warm_up(ModelRequest(conversation(session), session.offered_tools()) if session else None)
    return None
