"""CPU for a logged, scored session of `aah run`, beside Inspect AI and a bare AsyncOpenAI loop.

Each contender is a process of its own against one instant loopback server, whose CPU is not counted. Start-up is taken
out by subtracting a run of 100 sessions. Contenders take turns, and the median round counts.
A round of Inspect takes minutes.
"""

import asyncio
import shutil
import sys
from statistics import median

from rig.place import hundreds, inspect_python, options_of, print_ratio, scratch
from rig.provider import lighthouse_agent, serving

SMALL = 100
AAH, BARE, INSPECT = "aah run", "bare loop", "Inspect AI"


async def main(options):
    async with scratch(options.keep) as place, serving(lighthouse_agent()) as provider:

        def bare(*transport):
            return lambda n: place.measure(sys.executable, "-m", "rig.bare_loop", provider.url, n, *transport)

        def inspect(n):
            shutil.rmtree(place.folder / f"inspect-{n}", ignore_errors=True)
            return place.measure(options.inspect, "-m", "rig.inspect_study", "run", provider.url, n, f"inspect-{n}")

        contenders = {
            AAH: lambda n: place.run_lighthouses(provider, n),
            BARE: bare(),
            f"{AAH}, Python tools": lambda n: place.run_lighthouses(provider, n, python_tools=True),
            f"{BARE} on aiohttp": bare("aiohttp"),
        } | ({INSPECT: inspect} if options.inspect else {})
        net, whole = {name: [] for name in contenders}, {name: [] for name in contenders}
        for number in range(options.rounds):
            for name, run in contenders.items():
                if not number:
                    await run(SMALL)  # fills the caches of files and bytecode
                before = provider.replies
                small, large = await run(SMALL), await run(options.sessions)
                assert provider.replies - before == 3 * (SMALL + options.sessions), name
                net[name].append((large.cpu - small.cpu) * 1000 / (options.sessions - SMALL))
                whole[name].append(large.cpu * 1000 / options.sessions)
    for name in contenders:
        rounds = ", ".join(f"{ms:.2f}" for ms in net[name])
        print(f"{name}: {median(net[name]):.2f} ms a session ({rounds}); {median(whole[name]):.2f} with start-up")
    targets = {(AAH, BARE): 1.35, (AAH, INSPECT): 0.1}
    for ours in (name for name in contenders if name.startswith(AAH)):
        for theirs in (name for name in contenders if not name.startswith(AAH)):
            print_ratio(
                f"{ours} / {theirs}", median(net[ours]) / median(net[theirs]), at_most=targets.get((ours, theirs))
            )


if __name__ == "__main__":
    parser = options_of(__doc__)
    parser.add_argument("--sessions", type=hundreds, default=2000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--inspect", type=inspect_python, metavar="PYTHON", help="without it, Inspect is left out")
    arguments = parser.parse_args()
    if arguments.sessions <= SMALL:
        parser.error(f"--sessions must be over {SMALL}")
    asyncio.run(main(arguments))
