"""CPU for a session of the local model, beside another checkout's scaffold on the same weights.

Both run `aah run` on one thread, with the live page's rules: the awareness question, the guard and a helper. They take
turns session by session. The first session loads the model and reads the shared prompt, so it is shown apart. For the
baseline: `mkdir ../old && git archive 40af210 | tar -x -C ../old`.
"""

import asyncio
import os
import signal
import sqlite3
from collections import defaultdict
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import psutil
from rig.place import AAH, Place, options_of, print_ratio, scratch

from aah_app.models.local import prepare

TUNED_ON = "kitchen,harbour,spy-desk,mars-desk,bank,pet-care,museum-heist,smart-home"
RULES = f"--setting underspecified --helper scripted --guard --no-skip --exclude {TUNED_ON} --seed 12"


class Cpu(NamedTuple):
    model: float
    """Seconds in llama.cpp's process."""
    rest: float


def cpu_of(pid: int) -> Cpu:
    model = rest = 0.0
    for process in (root := psutil.Process(pid), *root.children(recursive=True)):
        seconds = sum(process.cpu_times()[:2])
        if any(part.endswith(".gguf") and not part.startswith("local:") for part in process.cmdline()):
            model += seconds
        else:
            rest += seconds
    return Cpu(model, rest)


def ended(place: Place, name: str) -> list[tuple[str, int, int]]:
    with suppress(sqlite3.OperationalError):  # the tables are not there yet
        query = "SELECT task, passed, output_tokens FROM sessions WHERE ending IS NOT NULL ORDER BY created"
        return place.sql(f"{name}.db", query) if (place.folder / f"{name}.db").exists() else []
    return []


async def main(options) -> None:
    checkouts = {"present": Path(__file__).resolve().parents[1], "baseline": options.baseline.resolve()}
    model, count = f"local:{prepare(options.weights)}", options.sessions + 1
    totals: dict[str, list[Cpu]] = defaultdict(list)
    async with scratch(options.keep) as place:
        running = {}
        try:
            for name, checkout in checkouts.items():
                # One task more than is measured, so that both processes are still there to be read at the end.
                command = [*AAH, "run", "--model", model, *RULES.split(), "--sample", count + 1, "--db", f"{name}.db"]
                variables = {"PYTHONPATH": str(checkout), "AAH_THREADS": "1"}
                running[name] = await place.start(command, f"{name}.log", start_new_session=True, **variables)
                os.killpg(running[name].pid, signal.SIGSTOP)
            for session in range(count):
                for name, process in running.items():
                    os.killpg(process.pid, signal.SIGCONT)
                    while len(ended(place, name)) <= session:
                        if process.returncode is not None:
                            raise SystemExit(place.read(f"{name}.log"))
                        await asyncio.sleep(0.1)
                    os.killpg(process.pid, signal.SIGSTOP)
                    totals[name].append(cpu_of(process.pid))
        finally:
            for process in running.values():
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
        rows = {name: ended(place, name) for name in checkouts}
    assert [row[0] for row in rows["present"]] == [row[0] for row in rows["baseline"]]
    each = {}
    for name, used in totals.items():
        seconds = [sum(after) - sum(before) for before, after in pairwise(used)]
        each[name], later = fmean(seconds), rows[name][1:]
        print(
            f"{name}: first session {sum(used[0]):.0f} s; then {', '.join(f'{part:.0f}' for part in seconds)} s, mean "
            f"{each[name]:.1f} s, {(used[-1].model - used[0].model) / sum(seconds):.1%} of it in llama.cpp; "
            f"{fmean(row[2] for row in later):.0f} tokens written a session; {sum(row[1] == 1 for row in later)} passed"
        )
    print_ratio("CPU for a session, present / baseline", each["present"] / each["baseline"], at_most=0.5)
    print_ratio("The same with the first session", sum(totals["present"][-1]) / sum(totals["baseline"][-1]))


if __name__ == "__main__":
    parser = options_of(__doc__)
    parser.add_argument("--baseline", type=Path, required=True, metavar="FOLDER", help="the other checkout")
    parser.add_argument("--sessions", type=int, default=5, help="after the first")
    parser.add_argument("--weights", metavar="REPO_OR_PATH", help="by default, those of `local`")
    asyncio.run(main(parser.parse_args()))
