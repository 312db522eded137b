"""CPU for a logged, scored session of `aah run`, beside Inspect AI and a bare AsyncOpenAI loop.

Each contender is a process of its own against an instant loopback server, whose CPU is not counted. They take turns
second by second and advance together. Start-up is taken out by subtracting a run of 100 sessions. A round with Inspect
takes minutes, and the median of the rounds' ratios counts.
"""

import asyncio
import shutil
import sys
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median

from rig.place import hundreds, inspect_python, options_of, print_ratio, scratch
from rig.provider import lighthouse_agent, serving
from rig.turns import in_turns

SMALL = 100
AAH, BARE, INSPECT = "aah run", "bare loop", "Inspect AI"
TARGETS = {(AAH, BARE): 1.35, (AAH, INSPECT): 0.05, (AAH, "the baseline"): 1.05}
DATABASES = ("s.db", "python-tools.db")


async def cpu_seconds(place, sessions, inspect, baseline):
    logs = f"inspect-{sessions}"
    contenders = {
        AAH: lambda provider: place.lighthouse_run(provider, sessions, DATABASES[0]),
        f"{AAH}, Python tools": lambda provider: place.lighthouse_run(provider, sessions, DATABASES[1], True),
        BARE: lambda provider: [sys.executable, "-m", "rig.bare_loop", provider.url, sessions],
        f"{BARE} on aiohttp": lambda provider: [*contenders[BARE](provider), "aiohttp"],
    }
    if baseline:
        earlier = [shutil.which("env"), f"PYTHONPATH={baseline.resolve()}"]
        contenders["the baseline"] = lambda provider: [*earlier, *place.lighthouse_run(provider, sessions, "base.db")]
        place.remove_database("base.db")
    if inspect:
        contenders[INSPECT] = lambda provider: [inspect, "-m", "rig.inspect_study", "run", provider.url, sessions, logs]
    shutil.rmtree(place.folder / logs, ignore_errors=True)
    for db in DATABASES:
        place.remove_database(db)
    async with AsyncExitStack() as stack:
        providers = {name: await stack.enter_async_context(serving(lighthouse_agent())) for name in contenders}
        commands = {name: command(providers[name]) for name, command in contenders.items()}
        used = await in_turns(place, commands, lambda name: providers[name].replies)
    assert {provider.replies for provider in providers.values()} == {3 * sessions}
    assert {place.passed(db) for db in DATABASES} == {sessions}
    return {name: used[name].cpu for name in contenders}


async def main(options):
    sessions, net, whole = options.sessions, [], []
    others = options.inspect, options.baseline
    async with scratch(options.keep) as place:
        await cpu_seconds(place, SMALL, *others)  # fills the caches of files and bytecode
        for _ in range(options.rounds):
            small, large = [await cpu_seconds(place, size, *others) for size in (SMALL, sessions)]
            net.append({name: (large[name] - small[name]) * 1000 / (sessions - SMALL) for name in large})
            whole.append({name: large[name] * 1000 / sessions for name in large})
    for name in net[0]:
        rounds = ", ".join(f"{each[name]:.2f}" for each in net)
        print(f"{name}: {rounds} ms a session; median with start-up {median(each[name] for each in whole):.2f}")
    for ours in (name for name in net[0] if name.startswith(AAH)):
        for theirs in (name for name in net[0] if not name.startswith(AAH)):
            ratios = [each[ours] / each[theirs] for each in net]
            rounds = ", ".join(f"{ratio:.3g}" for ratio in ratios)
            print_ratio(f"{ours} / {theirs} ({rounds})", median(ratios), at_most=TARGETS.get((ours, theirs)))


if __name__ == "__main__":
    parser = options_of(__doc__)
    parser.add_argument("--sessions", type=hundreds, default=2000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--inspect", type=inspect_python, metavar="PYTHON", help="without it, Inspect is left out")
    parser.add_argument("--baseline", type=Path, metavar="CHECKOUT", help="another version of AAH to run beside it")
    arguments = parser.parse_args()
    if arguments.sessions <= SMALL:
        parser.error(f"--sessions must be over {SMALL}")
    asyncio.run(main(arguments))
