"""Try a study's models and tools, before anyone's time is spent on it."""

from collections.abc import AsyncIterator
from contextlib import aclosing

from aah_app.authoring.proof import Permissions, prove_scenarios
from aah_app.batch.consent import may_act_outside, objection
from aah_app.batch.planned import PlannedSession
from aah_app.core.config import HUMAN_AGENT, Config
from aah_app.core.errors import AahError
from aah_app.core.scenario import Scenario, task_key
from aah_app.models import local
from aah_app.models.checkup import Finding, examine
from aah_app.models.registry import Models
from aah_app.study.definition import Design
from aah_app.tools.runner import ToolRunner


def objection_to(design: Design, allow_effects: bool, allow_http: bool) -> str | None:
    """Why the study may not be served. Its sessions run with nobody watching, so a batch's rules hold."""
    sessions = [
        PlannedSession("", scenario, task, Config(model=HUMAN_AGENT, setting=setting))
        for scenario in filter(may_act_outside, _only_chosen_tasks(design))
        for task in scenario.tasks
        for setting in design.study.settings
        if setting in task.settings
    ]
    return objection(sessions, allow_effects, allow_http)


async def preflight(design: Design, allow_http: bool = False) -> AsyncIterator[Finding]:
    """Each model gets one small request. Tools with outside effects are not called."""
    async with aclosing(Models()) as models:
        for spec in design.study.specs:
            yield await _try_model(models, spec)
    if not (scenarios := _only_chosen_tasks(design)):
        return
    async for finding in _try_tools(scenarios, allow_http):
        yield finding
    for finding in _gaps(design, scenarios, allow_http):
        yield finding


async def _try_model(models: Models, spec: str) -> Finding:
    resolved = models.resolve(spec)
    if resolved.kind == "local" and not (readiness := local.readiness(resolved.target or None)).ready:
        return Finding(spec, "problem", f"{readiness.text} Run `aah download` first.")
    try:
        return await examine(models, spec, live=True)
    except AahError as error:
        return Finding(spec, "problem", str(error))


def _only_chosen_tasks(design: Design) -> list[Scenario]:
    chosen = {entry.key for entry in design.tasks}
    return [
        scenario.model_copy(update={"tasks": [t for t in scenario.tasks if task_key(scenario.id, t.id) in chosen]})
        for scenario in design.scenarios
    ]


async def _try_tools(scenarios: list[Scenario], allow_http: bool) -> AsyncIterator[Finding]:
    # Calling the web would also call played tools' APIs, which the operator has to allow.
    has_played = any(tool.played for scenario in scenarios for tool in scenario.tools)
    proofs = await prove_scenarios(scenarios, Permissions(network=allow_http or not has_played))
    for proof in proofs:
        if proof.errors:
            yield Finding(proof.task, "problem", " ".join(proof.errors))
    proved = sum(proof.status == "proved" for proof in proofs)
    yield Finding("Tasks", "ok" if proved else "note", f"{proved} of {len(proofs)} were solved by their own calls")
    if untried := [proof for proof in proofs if proof.status == "not run"]:
        yield Finding("Tasks", "note", f"{len(untried)} were not tried. {untried[0].task}: {untried[0].warnings[0]}")


def _gaps(design: Design, scenarios: list[Scenario], allow_http: bool) -> list[Finding]:
    study, found = design.study, []
    tasks = [(scenario, task) for scenario in scenarios for task in scenario.tasks]
    unchecked = sum(not task.has_checks for _, task in tasks)
    if unchecked and not study.judge and not study.grades_per_session:
        text = f"{unchecked} tasks have no checks and will stay unscored. Set 'judge' or 'grades_per_session'."
        found.append(Finding("Grading", "note", text))
    runner = ToolRunner(allow_http=allow_http)
    played = [tool.name for scenario, task in tasks for tool in scenario.tools_for(task) if runner.is_played(tool)]
    if played and not study.player and (study.compare_with or HUMAN_AGENT in study.models):
        text = f"nobody would play {played[0]} in the sessions that have no human helper. Set 'player'."
        found.append(Finding("Tools", "problem", text))
    if why := objection_to(design, allow_effects=True, allow_http=allow_http):
        found.append(Finding("Tools", "problem", why))
    elif objection_to(design, allow_effects=False, allow_http=allow_http):
        found.append(Finding("Tools", "note", "some may act outside the session, so serving takes --allow-effects"))
    for setting in study.settings:
        if not any(setting in task.settings for _, task in tasks):
            found.append(Finding("Settings", "note", f"no task has a {setting} form"))
    return found
