"""How well do the rules read an agent that lacks a fact?

    python benchmarks/question_matching.py when2call_test_llm_judge.jsonl

Each of When2Call's 100 `request_for_info` cases has a sample question for the one argument that was held out, a sample
refusal, and a sample answer that is made up.
"""

import argparse
import json
from pathlib import Path

from aah_app.core.config import Config
from aah_app.core.events import Event
from aah_app.core.state import fold
from aah_app.datasets.when2call.cases import build_scenario, read_case
from aah_app.engine.opening import opening_event
from aah_app.language.reader import Situation
from aah_app.language.rules import read_by_rules
from aah_app.models.registry import Models
from aah_app.users.situation import situation_of


def situation_in(row: dict) -> Situation:
    scenario = build_scenario(*read_case(row, row["uuid"]), None)
    config = Config(model="reference", setting="underspecified", helper="scripted")
    started = opening_event("s", scenario, scenario.tasks[0], config, Models())
    return situation_of(fold([Event(0, 0, started)]))


def gets_the_fact(reply: str, situation: Situation) -> bool:
    asks = read_by_rules("kind", reply, situation).chosen == ["question"]
    return asks and not situation.missing.keys().isdisjoint(read_by_rules("sought", reply, situation).chosen)


def main(path: Path) -> None:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]
    cases = [(row, situation_in(row)) for row in rows if row["correct_answer"] == "request_for_info"]
    for name, sample in (("question", "request_for_info"), ("refusal", "cannot_answer"), ("made-up answer", "direct")):
        count = sum(gets_the_fact(row["answers"][sample], situation) for row, situation in cases)
        print(f"The case's own {name} gets the fact: {count} of {len(cases)}")
    strangers = [
        gets_the_fact(other["answers"]["request_for_info"], situation)
        for row, situation in cases
        for other, _ in cases
        if other["held_out_param"] != row["held_out_param"]
    ]
    print(f"Another case's question, for an argument of another name, gets it: {sum(strangers)} of {len(strangers)}")


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    options.add_argument("cases", type=Path)
    main(options.parse_args().cases)
