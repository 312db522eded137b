"""What the pages say of a real environment."""

import pytest

from aah_app.ui.outside import outside_warning
from aah_app.views.transcript import transcript
from aah_app.workbench.bench import Workbench
from aah_app.workbench.catalog import served_scenarios
from tests.support.environments import play, write_scenario

pytestmark = pytest.mark.slow

CODE = """
    import os, pathlib
    def write(path: str, text: str): pathlib.Path(path).write_text(text)
    def remove(path: str): os.unlink(path)
"""
LEDGER = "".join(f"line {number}\n" for number in range(400))


async def test_a_change_shows_the_lines_that_differ_from_just_before(tmp_path):
    scenario = write_scenario(CODE, files={"seed/ledger": LEDGER}, environment={"seed": "seed"})
    writes = [("ledger", LEDGER.replace("line 390", "-- 390")), ("ledger", LEDGER), ("note", "Hello")]
    made = [("write", {"path": path, "text": text}) for path, text in writes]
    async with Workbench(tmp_path / "a.db", [scenario]) as bench:
        state = await play(bench, *made, ("remove", {"path": "note"}))
    assert [entry["code"] for entry in transcript(state) if entry["kind"] == "observed"] == [
        "ledger",
        "ledger changed\n- line 390\n+ -- 390",
        "ledger changed\n- -- 390\n+ line 390",
        "note is new\n+ Hello",
        "note is gone",
    ]


def test_only_tools_that_really_act_outside_are_warned_of():
    played = {"name": "order", "played": True, "http": {"url": "http://127.0.0.1:9/order", "method": "POST"}}
    scenario = write_scenario(CODE, tools=[{"name": "write", "python": "tools.py:write", "effects": True}, played])
    assert outside_warning([scenario], allow_http=False).endswith(": write (in shop).")
    assert outside_warning([scenario], allow_http=True).endswith(": write, order (in shop).")
    assert outside_warning(served_scenarios([]), allow_http=False) == ""
