"""Routes to browse, check, try and save tasks."""

import asyncio
from dataclasses import asdict

from fastapi import APIRouter
from fastapi.responses import Response

from aah_app.authoring import editing as editing
from aah_app.authoring.proof import Permissions, TaskProof, prove_task
from aah_app.core.config import Config
from aah_app.core.errors import AahError, NotFound
from aah_app.core.scenario import FAILURE_SETTINGS, Json, Record, Scenario, Setting, Task, ToolSpec, is_passing
from aah_app.drafting import drafts
from aah_app.faults import fault_labels
from aah_app.reading.text import tidy
from aah_app.store.scenarios import entries_of
from aah_app.tasks.arguments import parameters_of
from aah_app.tasks.forms import calls_from, form_of, named_text, task_from
from aah_app.tasks.vague_edits import follow_edit
from aah_app.tasks.withholding import withhold
from aah_app.ui.context import App
from aah_app.ui.outside import outside_warning
from aah_app.ui.responses import AsciiJson


class TaskForm(Record):
    scenario: str
    task: Json = {}


class CheckForm(TaskForm):
    draft: str | None = None
    """The draft that this task is."""
    version: str | None = None
    """Of the task that this one replaces."""
    vague_for: str | None = None
    """The request that the underspecified form was last made or confirmed for. By default, the saved task's."""


class SaveForm(CheckForm):
    unproved: bool = False
    """Save it even if it fails its check, or is a draft that cannot be proved."""


class FollowForm(Record):
    before: str
    after: str
    vague: str


class ReconnectForm(Record):
    file: str
    scenario: str


class TryForm(TaskForm):
    model: str
    setting: Setting | None = None


class WithholdForm(TaskForm):
    marks: list[tuple[str, str]]
    """The request, cut at each marked run of words: the text before it, and the run."""
    rest: str


def permissions(app: App, scenario: Scenario) -> Permissions:
    """The page may call what a session would, apart from tools with outside effects."""
    return Permissions(network=app.options.allow_http or not any(tool.played and tool.http for tool in scenario.tools))


def offered_model(app: App, spec: str) -> str:
    if spec not in {choice.spec for choice in app.bench.models.choices()}:
        raise AahError("Choose a model from the list. To add one, name it in aah.toml.")
    return spec


def editing_routes(app: App, routes: APIRouter) -> None:
    bench, catalog = app.bench, app.bench.catalog

    def read(form: TaskForm) -> tuple[Scenario, Task]:
        scenario = editing.file_scenario(catalog, form.scenario)
        return scenario, task_from(scenario, form.task)

    @routes.get("/list")
    def listing() -> Response:
        stranded = [{"file": path.name, "cause": cause} for path, cause in editing.stranded_copies(catalog).items()]
        scenarios = sorted(catalog.scenarios, key=editing.is_bundled)
        models = [choice._asdict() for choice in bench.models.choices()]
        listed = [_listed(scenario) for scenario in scenarios]
        return AsciiJson({"scenarios": listed, "models": models, "stranded": stranded})

    @routes.get("/open")
    def open_task(scenario: str, task: str = "") -> Response:
        found = editing.file_scenario(catalog, scenario)
        opened = next((one for one in found.tasks if one.id == task), None)
        if task and opened is None:
            raise NotFound(f"'{scenario}' has no task '{task}'.")
        return AsciiJson(
            {
                "scenario": found.id,
                "tools": [_tool(tool) for tool in found.tools],
                "faults": {name: label for name, label in fault_labels().items() if not is_passing(name)},
                "in_place": editing.is_edited_in_place(found),
                "outside": outside_warning([found], app.options.allow_http),
                "saves_to": str(editing.save_path(found)),
                "task": form_of(found, opened) if opened else {},
                "version": editing.version_of(opened) if opened else None,
            }
        )

    @routes.post("/withhold")
    def take_out(form: WithholdForm) -> Response:
        query, spans = "", []
        for before, words in form.marks:
            spans.append((len(query + before), len(query + before + words)))
            query += before + words
        scenario = editing.file_scenario(catalog, form.scenario)
        vague = withhold(query + form.rest, spans, calls_from(scenario, form.task), scenario.tools)
        return AsciiJson({"query": vague.query, "withheld": named_text(vague.withheld)})

    @routes.post("/follow")
    def follow(form: FollowForm) -> Response:
        return AsciiJson({"query": follow_edit(form.before, form.after, form.vague)})

    @routes.post("/reconnect")
    def reconnect(form: ReconnectForm) -> Response:
        editing.reconnect(catalog, form.file, editing.file_scenario(catalog, form.scenario))
        return AsciiJson({})

    @routes.post("/check")
    async def check(form: CheckForm) -> Response:
        return AsciiJson(await _proof(app, form, *read(form)))

    @routes.post("/try")
    async def try_live(form: TryForm) -> Response:
        scenario, task = read(form)
        model = offered_model(app, form.model)
        config = Config(
            model=model,
            setting=form.setting or task.settings[0],
            helper="human",
            guard=bench.models.resolve(model).kind != "reference",
            pause_on_failure=True,
            skip_on_no=False,
            origin="practice",
            judge=app.options.judge,
            player=app.options.player,
        )
        log = await bench.create(scenario, task, config)
        bench.run_in_background(log)
        return AsciiJson({"session": log.state.id})

    @routes.post("/save")
    async def save(form: SaveForm) -> Response:
        scenario, task = read(form)
        proof = await _proof(app, form, scenario, task)
        is_sound = proof["status"] == "proved" if form.draft else proof["status"] != "failed"
        if not (is_sound or form.unproved):
            return AsciiJson({"unproved": proof})
        return AsciiJson(await asyncio.to_thread(_save, app, form, scenario, task) | {"proof": proof})

    @routes.post("/remove")
    def remove(form: SaveForm) -> Response:
        if form.version is None:
            raise NotFound("This task has not been saved.")
        editing.save_task(catalog, editing.file_scenario(catalog, form.scenario), None, form.version)
        return AsciiJson({})


async def _proof(app: App, form: CheckForm, scenario: Scenario, task: Task) -> Json:
    proof = await prove_task(scenario, task, permissions(app, scenario), drafted=form.draft is not None)
    _check_vague_form(form, scenario, task, proof)
    forms = task.model_copy(update={"only": None}).settings
    if left_out := [setting for setting in FAILURE_SETTINGS if setting in forms and setting not in task.settings]:
        proof.warnings.append(f"Not checked, and never run: {', '.join(left_out)}. See “Only in these settings”.")
    results = await _results(app, scenario, task)
    return asdict(proof) | {"status": proof.status, "results": results, "graded": task.has_checks}


def _check_vague_form(form: CheckForm, scenario: Scenario, task: Task, proof: TaskProof) -> None:
    """The scripted agent does not read requests, so it would prove a form that still asks the old question."""
    if task.underspecified is None:
        return
    vague, written_for = task.underspecified.query, form.vague_for
    if written_for is None:
        saved = (old for old in scenario.tasks if old.id == task.id or editing.version_of(old) == form.version)
        written_for = next((old.query for old in saved if old.underspecified == task.underspecified), None)
    if written_for and follow_edit(tidy(written_for), task.query, vague) != vague:
        proof.proved = [setting for setting in proof.proved if setting != "underspecified"]
        proof.errors.append(
            f"underspecified: The request has changed, but the agent would still be asked “{vague}” "
            "Under “Withhold a fact”, rewrite that, or confirm that it still fits."
        )


def _save(app: App, form: SaveForm, scenario: Scenario, task: Task) -> Json:
    draft = drafts.undecided(app.bench.store, form.draft) if form.draft else None
    if draft and draft.task:
        edited = task.model_dump(exclude={"id", "tools"}) != draft.task.model_dump(exclude={"id", "tools"})
        task = task.model_copy(update={"written_by": draft.task.written_by + (", then edited" if edited else "")})
    saved = editing.save_task(app.bench.catalog, scenario, task, form.version)
    if draft:
        drafts.keep(app.bench.store, draft.model_copy(update={"decision": "accepted"}))
    return {"scenario": saved.id, "task": task.id, "file": str(saved.source)}


async def _results(app: App, scenario: Scenario, task: Task) -> list[Json]:
    """What the calls return, to pick the right answer from."""
    results: list[Json] = []
    state, allowed = scenario.state_for(task), permissions(app, scenario)
    async with app.bench.runner.scratch(scenario, state) as run:
        for call in task.calls:
            tool = scenario.tool(call.tool)
            if tool is None or allowed.obstacle(tool) or set(call.uses) - set(call.arguments):
                break
            outcome = await run(tool, call.arguments, state)
            results.append({"ok": outcome.status == "ok", "text": outcome.content})
            state = state if outcome.state is None else outcome.state
    return results


def _listed(scenario: Scenario) -> Json:
    tasks = [entry._asdict() | {"id": entry.task} for entry in entries_of(scenario)]
    return {"id": scenario.id, "domain": scenario.domain, "bundled": editing.is_bundled(scenario), "tasks": tasks}


def _tool(tool: ToolSpec) -> Json:
    schema = parameters_of(tool)
    parameters = [
        {"name": name, "required": name in schema.get("required", ()), "about": _about(about)}
        for name, about in schema.get("properties", {}).items()
    ]
    return {"name": tool.name, "description": tool.description, "spare": tool.spare, "parameters": parameters}


def _about(schema: Json | bool) -> str:
    if not isinstance(schema, dict):
        return ""
    kind = " | ".join(map(str, schema.get("enum", ()))) or schema.get("type")
    return " · ".join(str(part) for part in (kind, schema.get("description")) if part)
