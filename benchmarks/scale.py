"""The report, the first page of the session list and opening a session, at one size and at ten times that.

The scripted agent runs the bundled tasks in every setting and noise level, with and without help. Those sessions are
copied as further repeats to fill each database. The report is timed without imports, and the pages through `aah serve`.
The two sizes take turns, so that a change in the machine's speed meets both.
"""

import asyncio
import json
import random
import shutil
import sqlite3
import sys
import time
from collections import defaultdict
from contextlib import closing
from itertools import product
from statistics import median

import aiohttp
from rig.place import AAH, options_of, print_ratio, scratch

REQUESTS = 200
TARGETS = {"report": 10, "report, more models": 10, "first page": 2, "opening a session": 2}
REPORT = """
import sys, time
from aah_app.cli import build_app
command, seconds = build_app(), [[], []]
for _ in range(8):
    for db, times in zip(sys.argv[1:], seconds):
        began = time.perf_counter()
        command(["report", "--db", db, "--out", "report.txt"], standalone_mode=False)
        times.append(time.perf_counter() - began)
print([times[1:] for times in seconds])
"""


async def build(place, sessions):
    db = f"{sessions}.db"
    if (place.folder / db).exists():
        return db
    grid = ["--model", "reference", "--noise", "all", "--helper", "none,scripted", "--concurrency", 32]
    await place.measure(*AAH, "run", *grid, "--db", "grid.db")
    await place.measure(*AAH, "backup", "--db", "grid.db", "--out", "draft.db", "--force")
    with closing(sqlite3.connect(place.folder / "draft.db")) as connection:
        add_repeats(connection, sessions)
    (place.folder / "draft.db").rename(place.folder / db)
    return db


def add_repeats(connection, sessions):
    connection.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA cache_size=-200000")
    [(grid,)] = connection.execute("SELECT count(*) FROM sessions")
    assert grid <= sessions, f"the grid alone has {grid:,} sessions"
    changed = {"id": "new", "repeat": ":repeat"}
    columns = [changed.get(row[1], f's."{row[1]}"') for row in connection.execute("PRAGMA table_info(sessions)")]
    started = "json_set(data, '$.session', new, '$.config.repeat', :repeat)"
    connection.execute("CREATE TEMP TABLE copies (old, new)")
    for repeat, have in enumerate(range(grid, sessions, grid), 1):
        for statement in (
            "DELETE FROM copies",
            "INSERT INTO copies SELECT id, lower(hex(randomblob(10))) FROM sessions ORDER BY rowid LIMIT :many",
            f"INSERT INTO sessions SELECT {', '.join(columns)} FROM copies CROSS JOIN sessions s ON id = old",
            f"INSERT INTO events SELECT new, seq, at, type, CASE seq WHEN 0 THEN {started} ELSE data END "
            "FROM copies CROSS JOIN events ON session = old",
            "INSERT INTO own_sessions SELECT new FROM copies",
        ):
            connection.execute(statement, {"repeat": repeat, "many": min(grid, sessions - have)})
    connection.commit()


def with_more_models(place, db):
    """The summaries alone, with each repeat under a model name of its own, so that the report's rows grow too."""
    renamed = f"models-{db}"
    shutil.copyfile(place.folder / "grid.db", place.folder / renamed)
    with closing(sqlite3.connect(place.folder / renamed)) as connection:
        connection.execute("ATTACH ? AS full", [str(place.folder / db)])
        connection.executescript(
            "DELETE FROM sessions; INSERT INTO sessions SELECT * FROM full.sessions;"
            "UPDATE main.sessions SET model = 'model-' || repeat, repeat = 0"
        )
    return renamed


async def time_reports(place, small, large):
    return json.loads((await place.measure(sys.executable, "-c", REPORT, small, large)).output.splitlines()[-1])


async def time_pages(places, dbs):
    """One server for each size. They take turns, request by request."""
    times = defaultdict(lambda: ([], []))
    ids = [random.Random(0).sample(places[0].sql(db, "SELECT id FROM sessions"), REQUESTS) for db in dbs]
    for place, db in zip(places, dbs, strict=True):
        await place.serve("serve", "--db", db)
    async with aiohttp.ClientSession(raise_for_status=True) as http:

        async def fetch(name, size, *paths):
            began = time.perf_counter()
            for path in paths:
                async with http.get(f"{places[size].url}/aah/replay/{path}") as response:
                    await response.read()
            times[name][size].append(time.perf_counter() - began)

        for number, size in product(range(REQUESTS), (0, 1)):
            await fetch("first page", size, "sessions", "choices")
            await fetch("opening a session", size, f"session?s={ids[size][number][0]}")
        for _, size in product(range(9), (0, 1)):
            await fetch("search for a word that no session has", size, "sessions?q=xylophone")
    return times


async def main(options):
    sizes = options.sessions, 10 * options.sessions
    async with scratch(options.keep) as place, scratch(place.folder) as second:
        dbs = [await build(place, size) for size in sizes]
        print(*(f"{db}: {(place.folder / db).stat().st_size / 1e6:,.0f} MB" for db in dbs), sep="\n", flush=True)
        times = {
            "report": await time_reports(place, *dbs),
            "report, more models": await time_reports(place, *(with_more_models(place, db) for db in dbs)),
            **await time_pages([place, second], dbs),
        }
    for name, both in times.items():
        small, large = map(median, both)
        print(f"{name}: {small * 1000:,.1f} ms at {sizes[0]:,}, {large * 1000:,.1f} ms at {sizes[1]:,}")
        print_ratio(f"{name}, large / small", large / small, at_most=TARGETS.get(name))


if __name__ == "__main__":
    parser = options_of(__doc__)
    parser.add_argument("--sessions", type=int, default=10_000, help="the smaller size")
    asyncio.run(main(parser.parse_args()))
