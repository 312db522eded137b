"""Routes to have tasks drafted in the background, and to list and reject drafts."""

import asyncio
import logging
import secrets
from dataclasses import dataclass

from fastapi import APIRouter
from fastapi.responses import Response
from pydantic import Field

from aah_app.authoring.editing import file_scenario
from aah_app.core.errors import AahError, Refused
from aah_app.core.scenario import Json, Record, Scenario
from aah_app.drafting import drafts
from aah_app.models.preparation import preparation_of
from aah_app.tasks.forms import form_of
from aah_app.ui.context import App
from aah_app.ui.responses import AsciiJson
from aah_app.ui.tasks.editing import offered_model, permissions

logger = logging.getLogger(__name__)


class DraftForm(Record):
    scenario: str
    model: str
    singles: int = Field(ge=0, le=100)
    pairs: int = Field(ge=0, le=100)


class DecisionForm(Record):
    draft: str


@dataclass
class _Job:
    """The latest drafting run. One runs at a time."""

    form: DraftForm | None = None
    task: asyncio.Task[None] | None = None
    done: int = 0
    solvable: int = 0
    dropped: int = 0
    error: str = ""
    left_out: str = ""

    @property
    def running(self) -> bool:
        return self.task is not None and not self.task.done()


def drafting_routes(app: App, routes: APIRouter) -> None:
    bench, job = app.bench, _Job()

    async def write(form: DraftForm, scenario: Scenario) -> None:
        try:
            async for draft in drafts.draft_tasks(
                bench.models.get(form.model),
                form.model,
                scenario,
                form.singles,
                form.pairs,
                known=drafts.kept_requests(bench.store, scenario),
                seed=secrets.randbits(30),
                allowed=permissions(app, scenario),
            ):
                await asyncio.to_thread(drafts.keep, bench.store, draft)
                job.done, job.solvable = job.done + 1, job.solvable + draft.solvable
                job.dropped += draft.task is None
        except AahError as error:
            job.error = str(error)
        except Exception:
            logger.exception("Drafting stopped unexpectedly")
            job.error = "An internal error stopped it."

    @routes.get("/drafts")
    def waiting() -> Response:
        progress = _progress(app, job)  # first, so that a finished run's last draft is in the list
        served = {scenario.id: scenario for scenario in bench.catalog.scenarios}
        listed, rejected, unserved = [], [], set()
        for draft in drafts.kept(bench.store):
            scenario = served.get(draft.scenario)
            if draft.task is None or draft.decision == "accepted":
                continue
            if scenario is None or not draft.is_for(scenario):
                unserved |= set() if draft.decision else {draft.source or draft.scenario}
            elif draft.decision:
                rejected.append({"key": draft.key, "query": draft.task.query})
            else:
                listed.append(draft.model_dump() | {"solvable": draft.solvable, "task": form_of(scenario, draft.task)})
        return AsciiJson({"drafts": listed, "rejected": rejected[::-1], "unserved": sorted(unserved), "job": progress})

    @routes.post("/draft")
    async def start(form: DraftForm) -> Response:
        scenario = file_scenario(bench.catalog, form.scenario)
        if bench.models.resolve(offered_model(app, form.model)).kind == "reference":
            raise AahError("The reference agent is a script and cannot write. Choose a model.")
        if job.running:
            raise Refused("Drafts are being written already. Wait for them, or stop that run.")
        singles, pairs, why = drafts.feasible(scenario, form.singles, form.pairs, permissions(app, scenario))
        if not (singles or pairs):
            raise AahError(why or "Ask for at least one draft.")
        form, job.left_out = form.model_copy(update={"singles": singles, "pairs": pairs}), why
        job.form, job.done, job.solvable, job.dropped, job.error = form, 0, 0, 0, ""
        job.task = asyncio.create_task(write(form, scenario))
        return AsciiJson({})

    @routes.post("/stop")
    async def stop() -> Response:
        if job.task:
            job.task.cancel()
        return AsciiJson({})

    @routes.post("/reject")
    def reject(form: DecisionForm) -> Response:
        drafts.keep(bench.store, drafts.undecided(bench.store, form.draft).model_copy(update={"decision": "rejected"}))
        return AsciiJson({})

    @routes.post("/restore")
    def restore(form: DecisionForm) -> Response:
        drafts.restore(bench.store, form.draft)
        return AsciiJson({})


def _progress(app: App, job: _Job) -> Json | None:
    if job.form is None:
        return None
    preparing = preparation_of(app.bench.models, job.form.model) if job.running else None
    return {
        "running": job.running,
        "total": job.form.singles + job.form.pairs,
        "done": job.done,
        "solvable": job.solvable,
        "dropped": job.dropped,
        "error": job.error,
        "left_out": job.left_out,
        "preparing": preparing and preparing["text"],
    }
