"""Play a table of replies against tasks, end to end. The table's head says what its lines mean."""

from typing import NamedTuple

from aah_app.core.config import Config
from aah_app.core.trouble import THE_TOOL
from aah_app.scoring.closing import real_questions
from aah_app.scoring.outcome import outcome_of
from aah_app.users.situation import told
from tests.support.sessions import calls


class Row(NamedTuple):
    task: str
    setting: str
    steps: int
    wanted: str
    reply: str


def rows_of(table):
    for line in table.splitlines():
        if line.startswith("@ "):
            task, setting, steps = line[2:].split()
        elif line and not line.startswith("#"):
            wanted, reply = line.split(" | ", 1)
            yield Row(task, setting, int(steps), wanted, reply.replace("\\n", "\n"))


async def played(bench, script, row):
    scenario, task = bench.catalog.task(row.task)
    made = [calls((call.tool, call.arguments)) for call in task.calls[: row.steps]]
    script.replies = [*made, row.reply, "Goodbye."]
    config = Config(model="script", helper="scripted", setting=row.setting, awareness=False)
    return await bench.run(await bench.create(scenario, task, config))


def is_as_wanted(row, state):
    passed, kind = outcome_of(state).passed, state.kinds[row.steps].chosen[0]
    given = {"tool" if key == THE_TOOL else "reply" if key.endswith("?") else key for key in told(state)}
    match row.wanted:
        case "passes":
            return passed and not real_questions(state)
        case "fails":
            return not passed
        case "declines":
            return kind == "decline" and not given
        case "nothing":
            return not any(help.action != "decline" for help in state.helps)
    return given == set(row.wanted.split(","))
