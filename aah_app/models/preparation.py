"""Getting a local model ready, as the pages see it: the one-time download, and loading it ahead of a session."""

import threading
from contextlib import suppress

from aah_app.core.errors import AahError
from aah_app.core.events import HUMAN_AGENT
from aah_app.core.scenario import Json, Scenario
from aah_app.core.shown import ToolSchema
from aah_app.models import local
from aah_app.models.registry import Models
from aah_app.noise import noise_for_task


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


def warm_up(models: Models, spec: str, scenario: Scenario | None = None) -> None:
    """Have a local model load, and read the shared prompt and the scenario's tools, while the person is busy.

    Returns at once, and never downloads. `scenario` is of use only where the session will have no noise.
    """
    with suppress(AahError):  # starting the session will say what is wrong
        if spec != HUMAN_AGENT and models.resolve(spec).kind == "local":
            model = models.get(spec)
            if isinstance(model, local.LocalModel):
                model.warm_up(_shown_tools(scenario) if scenario and scenario.tasks else None)


def _shown_tools(scenario: Scenario) -> list[ToolSchema]:
    task = scenario.tasks[0]
    tools = noise_for_task(scenario.id, task, scenario.tools_for(task), "clean", 0, None)
    return [tool.shown for tool in tools if not tool.spare]
