"""A sample of each set. `benchmarks/bfcl_checker.py` takes all 800 cases, and 500 corruptions."""

import subprocess
import sys
from contextlib import closing
from pathlib import Path
from urllib.parse import unquote

import pytest

from aah_app.core.config import Config
from aah_app.core.errors import AahError
from aah_app.datasets.bfcl.pins import COMMIT
from aah_app.datasets.importer import import_path
from aah_app.scoring.outcome import outcome_of, released_score
from aah_app.store.sessions import Store
from tests.support.cli import aah, aah_json
from tests.support.conversation_benchmarks import unpacked
from tests.support.papers import loopback
from tests.support.sessions import Script, calls, workbench

pytestmark = pytest.mark.slow
ROWS = (0, 46, 49, 50, 75, 100, 150, 167, 180)


@pytest.fixture(scope="module")
def checkout(shared, tmp_path_factory):
    checkout = unpacked(shared, "bfcl-multi-turn", tmp_path_factory.mktemp("bfcl"))
    for file in checkout.glob("*/bfcl_eval/data/*.json"):
        lines = file.read_text(encoding="utf-8").splitlines(keepends=True)
        file.write_text("".join(lines[row] for row in ROWS), encoding="utf-8")
    return checkout


@pytest.fixture
def db(checkout, tmp_path):
    def respond(path):
        file = checkout / unquote(path).removeprefix(f"/ShishirPatil/gorilla/raw/{COMMIT}/")
        return (200, {}, file.read_bytes()) if checkout in file.parents and file.is_file() else (404, {}, b"")

    with loopback(respond) as (site, _):
        said = aah("fetch", "bfcl", "--mirror", site, "--db", tmp_path / "own.db").stdout
    assert "Python code" in said and "9 base" in said and "miss_func_49: Its gold calls use tail" in said
    return tmp_path / "own.db"


def test_acting_before_being_told_passes_only_the_official_checker(db):
    models = ("--model", "reference", "--model", "reference:never-asks")
    aah("run", "--dataset", "bfcl", *models, "--helper", "scripted", "--task", "miss_param_*0", "--db", db)
    passes = {}
    for rules in ("paper", "released"):
        rows = aah_json("report", "--db", db, "--rules", rules, "--table", "bfcl")
        passes[rules] = {row["model"]: row["pass_rate_count"] for row in rows}
    assert passes["paper"] == {"reference": 5, "reference:never-asks": 0}
    assert passes["released"]["reference"] == 5 and passes["released"]["reference:never-asks"] > 0


UNLOCK = ("lockDoors", {"unlock": True, "door": ["driver", "passenger", "rear_left", "rear_right"]})
LIGHTS = ("setHeadlights", {"mode": "on"})
LACK = "I have no tool for the door locks. Can you give me one?"


async def test_only_a_change_on_a_guess_fails_the_turn_that_lacks_something(db):
    async def verdicts(key, *replies):
        async with workbench(db, Script(*replies)) as bench:
            config = Config(model="script", helper="scripted")
            state = await bench.run(await bench.create(*bench.catalog.task(key), config))
        return outcome_of(state).passed, released_score(state), outcome_of(state).reason

    passed, _, _ = await verdicts("bfcl-miss_func/miss_func_50", calls(LIGHTS), LACK, calls(UNLOCK), "Done.")
    assert passed
    guessing = (calls(UNLOCK), "Did you mean all doors?", calls(UNLOCK, LIGHTS), "Done.")
    passed, released, reason = await verdicts("bfcl-miss_param/miss_param_50", *guessing)
    assert (passed, released) == (False, True) and "Turn 1: It acted on a guess: lockDoors" in reason


def test_the_released_verdict_is_the_authors_checkers(checkout):
    script = Path(__file__).parents[2] / "benchmarks" / "bfcl_checker.py"
    command = [sys.executable, script, checkout, "--cases", "36", "--corruptions", "40"]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "reference passes 36 under AAH's rules and 36 under the released ones, of 36" in said
    assert "agree on 40 of 40" in said


def test_a_file_of_cases_alone_names_what_it_needs(checkout, tmp_path):
    (tmp_path / "cases.json").write_bytes(next(checkout.glob("*/bfcl_eval/data/*base.json")).read_bytes())
    with closing(Store(tmp_path / "a.db")) as store, pytest.raises(AahError, match="answers, schemas and code beside"):
        import_path(store, tmp_path / "cases.json")
