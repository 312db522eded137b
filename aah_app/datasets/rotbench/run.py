"""Ask a model every case, keeping each reply as it arrives so that a stopped run goes on where it was."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from aah_app.batch.counts import GIVE_UP_AFTER, loss_from
from aah_app.batch.runner import Done, Lost, Runner
from aah_app.core.errors import AahError
from aah_app.core.message_parts import counted
from aah_app.datasets.files import write_rows
from aah_app.datasets.rotbench import asking
from aah_app.datasets.rotbench.cases import Case, CaseFile, Prediction, holds_cases, prediction_row
from aah_app.models.base import Model

JOURNAL_FORMAT = 1
NOT_ASKED = "Not asked, because the run stopped first."


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:24]


class Journal:
    """Replies by a digest of all that went into them, one JSON line each."""

    def __init__(self, path: Path, *, fresh: bool = False) -> None:
        self.path = path
        self.entries: dict[str, Prediction] = {}
        path.parent.mkdir(parents=True, exist_ok=True)
        if fresh:
            path.unlink(missing_ok=True)
        for line in path.read_bytes().splitlines() if path.exists() else ():
            try:
                entry = json.loads(line)
                if entry["format"] == JOURNAL_FORMAT:
                    self.entries[entry["key"]] = Prediction(entry["reply"], entry["error"])
            except (ValueError, KeyError, TypeError):
                continue  # a line that a crash cut short: its case is asked again
        self._add_line("")

    def add(self, key: str, prediction: Prediction) -> None:
        self.entries[key] = prediction
        self._add_line(json.dumps({"format": JOURNAL_FORMAT, "key": key, **prediction._asdict()}))

    def _add_line(self, line: str) -> None:
        with self.path.open("a", encoding="utf-8") as file:
            file.write(f"{line}\n")


class CaseRunner(Runner[tuple[str, Case]]):
    """Replies that were kept under another `identity`, the model's spec and sampling settings, are not reused."""

    def __init__(self, files: Sequence[CaseFile], model: Model, identity: Any, native: bool, journal: Journal) -> None:
        self.files = files
        self.native = native
        self.journal = journal
        self._model = model
        self._identity = identity
        super().__init__()

    def _keyed(self, file: CaseFile) -> Iterator[tuple[str, Case]]:
        for index, case in enumerate(file.cases):
            yield digest(self._identity, self.native, file.name, index, case.system, case.history), case

    def jobs(self) -> list[tuple[str, Case]]:
        """Cases that failed before go last, so that those which always fail cannot hold up the rest."""
        cases = [pair for file in self.files for pair in self._keyed(file)]
        return sorted(cases, key=lambda pair: pair[0] in self.journal.entries)

    def is_done(self, job: tuple[str, Case]) -> bool:
        return job[0] in self.journal.entries and not self.journal.entries[job[0]].error

    def subject(self, job: tuple[str, Case]) -> tuple[str, str]:
        return "", job[0]

    def predictions(self, file: CaseFile) -> list[Prediction]:
        return [self.journal.entries.get(key, Prediction("", NOT_ASKED)) for key, _ in self._keyed(file)]

    async def do(self, job: tuple[str, Case], first_visit: bool) -> Done | Lost:
        prediction = await self._predict(self._model, job[1])
        self.journal.add(job[0], prediction)
        return Lost(prediction.error) if prediction.error else Done()

    async def _predict(self, model: Model, case: Case) -> Prediction:
        try:
            if not self.native:
                return Prediction((await model.complete(asking.text_request(case))).text)
            tools = asking.native_tools(case)
            reply = await model.complete(asking.native_request(case, tools))
            return Prediction(asking.native_reply_as_text(reply, tools))
        except Exception as error:
            return Prediction("", loss_from(error) or "The model failed.")

    def problem(self) -> str | None:
        errors = Counter(each.error for file in self.files for each in self.predictions(file) if each.error)
        if not errors:
            return None
        total, not_asked = errors.total(), errors.pop(NOT_ASKED, 0)
        stopped = f" The run stopped after {GIVE_UP_AFTER} failures in a row." if not_asked else ""
        cause = "".join(f" The commonest cause: {message}" for message, _ in errors.most_common(1))
        return f"no reply to {counted(total, 'case')}; the same command retries them.{stopped}{cause}"

    def write(self, targets: Sequence[Path]) -> None:
        for file, target in zip(self.files, targets, strict=True):
            pairs = zip(file.cases, self.predictions(file), strict=True)
            write_rows(target, [prediction_row(case, prediction) for case, prediction in pairs])


def places(out: Path, files: Sequence[CaseFile]) -> tuple[list[Path], Path]:
    """Where each file's predictions go, and the journal. `out` is a file if it is named like one."""
    if out.suffix.lower() in (".json", ".jsonl") and not out.is_dir():
        if len(files) > 1:
            raise AahError(f"--out: {len(files)} files of cases need a folder for their predictions, not {out}.")
        targets, journal = [out], out.with_name(f".{out.name}.journal")
    else:
        stems = [file.name.replace("-turn/", "_turn_") for file in files]
        repeats = [stems[:index].count(stem) for index, stem in enumerate(stems)]
        targets = [out / f"{stem}{f'-{n + 1}' if n else ''}.json" for stem, n in zip(stems, repeats, strict=True)]
        journal = out / ".journal"
    for target in targets:
        if target.exists() and holds_cases(target):
            raise AahError(f"--out: {target} holds cases, which the predictions would overwrite.")
    return targets, journal
