"""Each example of docs/extending.md, as the one file and the one line that it claims to be."""

import re
from pathlib import Path

import pytest

from aah_app import api, seams
from tests.support import commands
from tests.support.needs import ROOT

aah = commands.aah
EXAMPLES = re.findall(
    r'```python\n# (\w+): "(\w+)": "[\w.]+:(\w+)",\n(.*?)```', (ROOT / "docs/extending.md").read_text("utf-8"), re.S
)
RUN = "run ferry.json --setting underspecified --db s.db"


@pytest.fixture
def add(isolated_home, tmp_path, monkeypatch):
    def add(wanted):
        [(name, attribute, code)] = [example for registry, *example in EXAMPLES if registry == wanted]
        Path(f"example_{name}.py").write_text(code, encoding="utf-8")
        monkeypatch.syspath_prepend(tmp_path)
        registry = getattr(seams, wanted)
        monkeypatch.setattr(registry, "data", dict(registry.data))
        registry.register(name, f"example_{name}:{attribute}")

    return add


def test_a_helper(add, aah):
    add("HELPERS")
    aah(f"{RUN} --model reference --helper terse")
    assert api.report("s.db", helper="terse")[["n", "pass_rate"]].values.tolist() == [[6, 1]]
    aah("export --out recorded --db s.db")
    assert "terse) Skarra" in aah("replay recorded").out and aah("replay recorded --verify")


def test_a_scorer_also_scores_earlier_sessions(add, aah):
    aah(f"{RUN} --model reference --helper scripted")
    add("SCORERS")
    assert api.report("s.db", table="scores")[["turns", "used_a_tool"]].values.tolist() == [[3, 1]]


def test_a_scorer_that_fails_costs_only_its_own_results(add, aah):
    add("SCORERS")
    seams.SCORERS.register("broken", lambda session: 1 / 0)
    aah(f"{RUN} --model reference --helper scripted")
    assert api.report("s.db")["pass_rate"].item() == 1 and api.report("s.db", table="scores")["turns"].item() == 3


def test_a_data_set_and_an_agent(add, aah):
    add("DATASETS")
    add("AGENTS")
    Path("riddles.jsonl").write_text('{"riddle": "What has keys?", "solution": "piano"}\n' * 2, encoding="utf-8")
    assert "Quiz: 2 tasks." in aah("import riddles.jsonl --db s.db").out
    aah("run --imported --model parrot --db s.db")
    assert api.report("s.db")[["agent", "n", "pass_rate"]].values.tolist() == [["scripted", 2, 0]]
