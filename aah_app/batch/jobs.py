"""What `aah run`, `api.run`, `aah grade` and `aah rerun` each do: check, say the plan, and run under a console."""

import dataclasses
import difflib
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from aah_app import paths
from aah_app.analysis.report.display import agent_label
from aah_app.batch.console import Console
from aah_app.batch.counts import RunCounts
from aah_app.batch.current import make_current
from aah_app.batch.fault_plans import STORED_AS, place_faults
from aah_app.batch.forecast import Forecast
from aah_app.batch.grading import Grading, GradingScope, regrade
from aah_app.batch.grid import Grid
from aah_app.batch.grid_run import Batch
from aah_app.batch.rerun import Rerun, RerunOptions
from aah_app.batch.scoring import score_sessions
from aah_app.batch.selection import select_tasks
from aah_app.batch.sessions import SessionRunner
from aah_app.batch.versions import Versions
from aah_app.core.config import Config
from aah_app.core.errors import AahError, WrongOption
from aah_app.core.message_parts import counted
from aah_app.core.scenario import Scenario
from aah_app.engine.opening import pinned
from aah_app.scoring.judge import VOTES
from aah_app.scoring.scorers import Scorer
from aah_app.store.documents import documents, save_documents
from aah_app.store.scenarios import TaskEntry
from aah_app.store.search import Filter, unmatched
from aah_app.store.sessions import Store
from aah_app.tasks.suites import suite_sources
from aah_app.users.choice import helper_names
from aah_app.workbench.bench import Workbench, throwaway_bench
from aah_app.workbench.catalog import Catalog, scenarios_at, served_scenarios


async def run_grid(
    console: Console,
    grid: Grid,
    sources: Sequence[Path | Scenario],
    scorers: Mapping[str, Scorer] | None = None,
    planned: list[str] | None = None,
) -> None:
    """`planned` is given the ids of the grid's sessions."""
    options = grid.options
    for helper in (helper for helper in grid.helpers if ":" not in helper):
        close = difflib.get_close_matches(helper.lower(), helper_names(), 1, 0.75)
        if close and helper not in (*helper_names(), *console.models.settings.models):
            raise WrongOption(f"--helper: '{helper}' is neither a helper nor a model. Did you mean {close[0]}?")
    others = grid.other_specs(console.models)
    console.check_roles(grid.models, others)
    scenarios = scenarios_of(grid, sources)
    makes_no_file = console.dry_run and not (console.db or paths.default_db()).expanduser().exists()
    opened = throwaway_bench if makes_no_file else partial(Workbench, console.db)
    async with opened(scenarios, console.models, allow_http=options["allow_http"]) as bench:
        tasks = chosen_tasks(grid, bench.catalog)
        if options["fault"]:
            stored = documents(bench.store, STORED_AS)
            new = await place_faults(grid, tasks, bench.catalog, Versions(bench.models), stored, console.say)
            if new and not console.dry_run:
                await bench.writer.submit(partial(save_documents, bench.store, STORED_AS, new))
        batch = Batch(bench, grid, tasks)
        console.counts, console.estimate = batch.counts, dataclasses.asdict(batch.estimate)
        _require_consent(console, batch, options["allow_effects"])
        _announce(console, batch, grid, len(tasks))
        await _keep_earlier(console, batch)
        _tell_of_cost(console, batch.forecast)
        if planned is not None:
            planned += (job.session for job in batch.jobs())
        try:
            await console.run(batch, [*grid.models, *others])
        finally:
            batch.versions.objects.note_their_changes()
        if not console.dry_run:
            await make_current(bench, (job.session for job in batch.jobs()))
        if scorers and not console.dry_run:
            ended = (job.session for job in batch.jobs() if batch.has_ended(job))
            console.problems += await score_sessions(bench, ended, scorers)


def chosen_tasks(grid: Grid, catalog: Catalog) -> list[TaskEntry]:
    options, datasets = grid.options, grid.options["dataset"]
    stored = _imported_tasks(catalog, datasets) if options["imported"] or datasets else []
    return select_tasks(
        [*catalog.tasks(), *stored],
        grid.dimensions["setting"],
        tasks=options["task"],
        exclude=options["exclude"],
        domains=options["domain"],
        sample=options["sample"],
        seed=options["seed"],
        balanced=bool(datasets),
    )


def _imported_tasks(catalog: Catalog, datasets: Sequence[str]) -> list[TaskEntry]:
    stored = catalog.imported_tasks()
    for name in datasets:
        if not any(entry.is_of(name) for entry in stored):
            raise AahError(f"This database has no tasks of {name}. Check --db, or see what `aah fetch {name}` says.")
    if not stored:
        raise AahError("This database has no imported tasks. Add some with `aah import`, or check --db.")
    return [entry for entry in stored if not datasets or any(map(entry.is_of, datasets))]


def scenarios_of(grid: Grid, sources: Sequence[Path | Scenario]) -> list[Scenario]:
    sources = [*sources, *suite_sources(grid.options["suite"])]
    if not sources and (grid.options["imported"] or grid.options["dataset"]):
        return []
    if not sources and grid.options["fault"]:  # no write of the default tasks can be read back
        sources = [paths.bundled("scenarios"), *suite_sources("faults")]
    built = [source for source in sources if isinstance(source, Scenario)]
    files = [source for source in sources if isinstance(source, Path)]
    scenarios = [*(scenarios_at(files, grid.options["seed"]) if files or not built else ()), *built]
    for scenario_id, times in Counter(scenario.id for scenario in scenarios).items():
        if times > 1:
            raise AahError(f"{times} scenarios have the id '{scenario_id}'. Give each its own.")
    return scenarios


async def grade_again(console: Console, scope: GradingScope) -> None:
    _require_database(console)
    async with Workbench(console.db, (), console.models) as bench:
        sessions, now_pass, now_fail = await regrade(bench, scope, console.dry_run)
    console.counts = RunCounts(sessions=sessions, already_done=0 if console.dry_run else sessions)
    console.estimate = {"now_pass": now_pass, "now_fail": now_fail}
    done = "Would grade" if console.dry_run else "Graded"
    console.say(
        f"{done} {counted(sessions, 'session')} under today's rules: {now_pass} now pass, and {now_fail} now fail."
    )


async def grade(console: Console, judge: str, scope: GradingScope) -> None:
    console.check_roles([], [judge])
    _require_database(console)
    async with Workbench(console.db, (), console.models) as bench:
        grading, forecast = Grading(bench, judge, scope), Forecast()
        calls = grading.counts.sessions * VOTES
        console.counts, console.estimate = grading.counts, {"judge_calls": calls}
        console.say(f"{counted(grading.counts.sessions, 'session')} to grade, in {calls:,} calls.")
        forecast.add_requests(judge, calls)
        _tell_of_cost(console, forecast)
        await console.run(grading, [judge])


async def rerun(
    console: Console,
    options: RerunOptions,
    chosen: Filter,
    sources: Sequence[Path],
    allow_http: bool,
    allow_effects: bool = False,
) -> None:
    others = [options.matcher, options.judge, options.player, options.classifier]
    console.check_roles(options.models, others)
    _require_database(console)
    async with Workbench(console.db, served_scenarios(sources), console.models, allow_http=allow_http) as bench:
        for doubt in unmatched(bench.store, chosen):
            console.say(doubt)
        rerun = Rerun(bench, chosen, options)
        counts = console.counts = rerun.counts
        for why, number in rerun.left_out.most_common():
            console.say(f"Left out {counted(number, 'session')}: {why}.")
        if not counts.sessions:
            raise AahError("There is no ended session with a person's help to reuse. Check --db and the filters.")
        console.say(f"{counted(counts.sessions, 'session')} with reused help; {counts.already_done:,} already done.")
        _require_consent(console, rerun, allow_effects)
        await _keep_earlier(console, rerun)
        await console.run(rerun, [*options.models, *filter(None, others)])


def _require_database(console: Console) -> None:
    """A mistyped --db must not pass for one with nothing to do."""
    Store(console.db, create=False).close()


def _require_consent(console: Console, runner: SessionRunner, allow_effects: bool) -> None:
    if why := runner.objection(allow_effects):
        if not console.dry_run:
            raise AahError(why)
        console.say(why)


async def _keep_earlier(console: Console, runner: SessionRunner) -> None:
    if kept := len(runner.earlier.newly_kept):
        console.say(
            f"Keeping {counted(kept, 'session')} of an earlier release. What is missing runs under today's rules, and "
            "is reported apart. That release kept no record of your tools' code or environment: if those have changed "
            "since, use a new database."
        )
    if not console.dry_run:
        await runner.earlier.remember()


def _tell_of_cost(console: Console, forecast: Forecast) -> None:
    """Only in a dry run, so that no other waits for the list of prices to load."""
    if console.dry_run:
        console.estimate["dollars"], words = forecast.priced(console.models.settings)
        if words:
            console.say(words)


def _announce(console: Console, batch: Batch, grid: Grid, tasks: int) -> None:
    counts, estimate = batch.counts, batch.estimate
    shard = f" in shard {grid.shard[0]} of {grid.shard[1]}" if grid.shard[1] > 1 else ""
    configs = (pinned(Config(model=model), console.models) for model in grid.models)
    agents = ", ".join(agent_label({"model": one.model, "weights": one.weights.rpartition("/")[2]}) for one in configs)
    planned = f"{counted(counts.sessions, 'session')}{shard} on {counted(tasks, 'task')}"
    console.say(f"{planned}; {counts.already_done:,} already done.")
    if not counts.left:
        return
    console.say(f"Agent: {agents}. Helper: {', '.join(grid.helpers)}. Noise: {', '.join(grid.dimensions['noise'])}.")
    judging = f", and up to {estimate.judge_calls:,} of the judge" if estimate.judge_calls else ""
    console.say(
        f"About {estimate.agent_calls:,} model calls of the agent ({estimate.most_agent_calls:,} at most){judging}."
    )
    if estimate.with_played_tools:
        player = grid.options["player"] or "the agent's own model (--player names another)"
        console.say(f"In {counted(estimate.with_played_tools, 'session')}, tool results are made up by {player}.")
    if estimate.without_needed_helper:
        console.say(
            f"In {counted(estimate.without_needed_helper, 'session')} the agent has to ask, and there is nobody to "
            "answer: add --helper scripted."
        )
    if estimate.without_grader:
        console.say(
            f"No checks in {counted(estimate.without_grader, 'session')}: add --judge SPEC, now or later, to grade."
        )
