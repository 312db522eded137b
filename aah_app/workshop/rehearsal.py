"""Check, before a talk, all that the tour will use."""

import asyncio
import time

from aah_app.authoring.proof import prove_scenarios
from aah_app.core.config import Config
from aah_app.core.errors import AahError
from aah_app.core.state import fold
from aah_app.models.preparation import warm_up
from aah_app.scoring.outcome import outcome_of
from aah_app.store.bundled_recordings import bundled_files, bundled_sessions
from aah_app.store.recording_reader import read_recordings
from aah_app.workbench.bench import throwaway_bench
from aah_app.workbench.catalog import scenarios_at
from aah_app.workbench.verify import first_difference
from aah_app.workshop.network import addresses
from aah_app.workshop.tour import STOPS, recording_for


def check_recordings() -> str:
    files = bundled_files()
    for file in files:
        for recording in read_recordings(file):
            if problem := recording.damage.problem if recording.damage else first_difference(recording):
                raise AahError(f"{problem} Install AAH again to restore it.")
    recordings = list(bundled_sessions().values())
    if lacking := [stop.name for stop in STOPS if recording_for(stop, recordings) is None]:
        raise AahError(f"The tour has no recording for: {', '.join(lacking)}. Install AAH again to restore them.")
    return f"all {len(files)} verify"


async def check_tasks() -> str:
    proofs = await prove_scenarios(scenarios_at([]))
    if failed := [proof.task for proof in proofs if not proof.proved or proof.errors]:
        raise AahError(f"These bundled tasks do not work: {', '.join(failed)}. `aah check` says why.")
    return f"all {len(proofs)} are solvable"


async def check_model(spec: str) -> str:
    """Runs the tour's first task, on a throwaway database. A local model also reads each stop's tools."""
    stops = [recording_for(stop, list(bundled_sessions().values())) for stop in STOPS]
    first = stops[0]
    config = Config(model=spec, setting="underspecified", guard=True, helper="scripted", skip_on_no=False)
    began = time.perf_counter()
    async with throwaway_bench(scenarios_at([])) as bench:
        key = first.task_key if first else bench.catalog.tasks()[0].key
        state = await bench.run(await bench.create(*bench.catalog.task(key), config))
        seconds = time.perf_counter() - began
        for recording in filter(None, stops):
            if reading := warm_up(bench.models, spec, fold(recording.events[:1])):
                await asyncio.to_thread(reading.join)
    if state.error is not None:
        raise AahError(state.error)
    verdict = "passed" if outcome_of(state).passed else "failed"
    return f"{spec} ran {key} in {seconds:.0f} s, and {verdict} it"


def check_room() -> str:
    hosts = [address.host for address in addresses() if not address.is_loopback]
    return (
        f"phones could join at {', '.join(hosts)}" if hosts else "no network now; only the audience's phones need one"
    )
