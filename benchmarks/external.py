"""What AAH adds to an external agent's MCP call, and many such agents at once.

One client calls AAH and a bare SDK server by turns, and times two durable commits, which is what AAH logs for a call.
"""

import asyncio
import json
import shlex
import sys
from contextlib import suppress
from statistics import median

from rig import lighthouse
from rig.place import AAH, options_of, print_ratio, scratch

SIDES = [sys.executable, "-m", "rig.mcp_sides"]
CALLS = 40
PROTOCOLS = {"auto": "the newest protocol", "legacy": "the protocol with a handshake"}


async def run(place, db, sessions, concurrency, *agent):
    spec = f"command:{shlex.join([*SIDES, *map(str, agent)])}"
    options = f"--setting perfect --sample {sessions} --concurrency {concurrency} --max-steps 99 --db {db}".split()
    return await place.measure(*AAH, "run", "lighthouse.json", "--model", spec, *options)


async def listening(port):
    async with asyncio.timeout(300):
        while True:
            with suppress(OSError):
                (await asyncio.open_connection("127.0.0.1", port))[1].close()
                return
            await asyncio.sleep(0.1)


async def main(options):
    async with scratch(options.keep) as place:
        place.write("lighthouse.json", lighthouse.scenario())
        await place.start([*SIDES, "bare", place.port], "bare.log")
        await listening(place.port)
        for mode, title in PROTOCOLS.items() if options.rounds else ():
            await run(place, f"{mode}.db", options.rounds, 1, "timer", f"{place.url}/mcp", mode, CALLS)
            rows = [json.loads(line) for line in place.read(f"{mode}.jsonl").splitlines()]
            assert len(rows) == options.rounds * CALLS
            aah, bare, commits = (1000 * median(row[what] for row in rows) for what in ("aah", "bare", "commits"))
            print(f"{title}, median of {len(rows)}: AAH {aah:.2f} ms, bare {bare:.2f} ms, commits {commits:.2f} ms")
            print_ratio("AAH / (bare + commits)", aah / (bare + commits), at_most=1.5)
        if crowd := options.crowd:
            used = await run(place, "crowd.db", crowd, crowd, "member", crowd)
            passed = place.passed("crowd.db")
            print(f"{passed} of {crowd} sessions passed, all open at one moment; {used.wall:.0f} s with start-up")
            print_ratio("passed / sessions", passed / crowd, at_least=1)


if __name__ == "__main__":
    parser = options_of(__doc__)
    parser.add_argument("--rounds", type=int, default=5, help=f"sessions of {CALLS} timed calls for each protocol")
    parser.add_argument("--crowd", type=int, default=lighthouse.CONCURRENCY, help="sessions at once; 0 for none")
    asyncio.run(main(parser.parse_args()))
