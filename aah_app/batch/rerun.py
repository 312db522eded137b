"""Put recorded tasks before a new model, with the recorded human answers as the helper's knowledge."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from aah_app.batch.planned import PlannedSession
from aah_app.batch.sessions import SessionRunner
from aah_app.batch.versions import Versions, digest
from aah_app.core.config import Asking, Config
from aah_app.core.errors import NotFound
from aah_app.engine.opening import pinned
from aah_app.store import search
from aah_app.users.reused import ReusedHelper, recorded_help
from aah_app.workbench.bench import Workbench

NO_HUMAN_HELP = "no person gave any help, so there is nothing to reuse"
NO_TASK = "the task is not loaded; name its file with --scenarios, or import its data set"
TASK_CHANGED = "the task's request has changed since the recording"


@dataclass(frozen=True)
class RerunOptions:
    models: Sequence[str]
    matcher: str | None = None
    judge: str | None = None
    player: str | None = None
    """By default the agent's own model, as in a batch."""
    guard: bool = False
    asking: Asking | None = None
    classifier: str | None = None


class Rerun(SessionRunner):
    """A new session's id follows from the recorded one and the options, so the same command again resumes."""

    def __init__(self, bench: Workbench, chosen: search.Filter, options: RerunOptions) -> None:
        self._bench = bench
        self._options = options
        self._chosen = search.where([*chosen, ("helper", "human"), ("status", "ended")])
        self.versions = Versions(bench.models)
        self.left_out: Counter[str] = Counter()
        super().__init__(bench, options.judge, unsaid=[] if options.asking else ["asking"])

    def helper_for(self, job: PlannedSession) -> ReusedHelper:
        assert job.recorded
        return ReusedHelper(job.recorded)

    def plan(self) -> Iterator[PlannedSession]:
        store = self._bench.store
        left_out = self.left_out = Counter()
        for recorded in map(store.state, store.session_ids(*self._chosen)):
            if not recorded_help(recorded):
                left_out[NO_HUMAN_HELP] += 1
                continue
            try:
                scenario, task = self._bench.catalog.task(recorded.task_key)
            except NotFound:
                left_out[NO_TASK] += 1
                continue
            setting = recorded.config.setting
            if setting not in task.settings or task.query_in(setting) != recorded.query:
                left_out[TASK_CHANGED] += 1
                continue
            version = self.versions.of_task(scenario, task, self._options.player, self._bench.runner.allow_http)
            for model in self._options.models:
                config = self._config(recorded.config, model)
                session = digest(recorded.id, self.versions.of_config(config), version)
                yield PlannedSession(session, scenario, task, config, recorded)

    def _config(self, recorded: Config, model: str) -> Config:
        """Keeps the recorded rules, and none of the models that a recording names."""
        options = self._options
        update = {
            "model": model,
            "weights": "",
            "sampled": False,
            "code": self.versions.code_of(model),
            "helper_weights": "",
            "asking": options.asking or "text",
            "classifier": options.classifier,
            "guard": options.guard,
            "helper": "reused",
            "helper_name": options.matcher or "",
            "judge": None,
            "player": options.player or (model if self._bench.models.is_model(model) else None),
            "origin": "batch",
            "study": None,
        }
        return pinned(recorded.model_copy(update=update), self._bench.models)
