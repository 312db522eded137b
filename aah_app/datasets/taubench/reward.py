"""The authors' reward, from a session's log."""

from aah_app.analysis.tables import Column, DatasetTable
from aah_app.core.scenario import Json
from aah_app.core.state import SessionState
from aah_app.datasets.taubench.domains import is_same
from aah_app.datasets.worlds import after, differences, listed
from aah_app.scoring.findings import Finding

_FINISHED = ("answered", "handed_over", "unanswered")


def findings(state: SessionState, gold: Json) -> list[Finding] | None:
    """None where the session was cut short, which the authors score as 0 whatever its state."""
    if state.ended is None or state.ended.reason not in _FINISHED:
        return None
    wanted = after(state.started.state, gold["changes"])
    if wrong := list(differences(state.tool_state, wanted, is_same)):
        found = [Finding(False, f"The database is not as the gold actions leave it: {listed(wrong)}")]
    else:
        found = [Finding(True, "The database is as the gold actions leave it.")]
    told = [reply.text for reply in state.replies if not reply.calls] + [asked.text for asked in state.questions]
    for output in gold["outputs"]:
        is_said = any(output.lower() in text.lower().replace(",", "") for text in told)
        found.append(Finding(is_said, f'{"A" if is_said else "No"} reply to the user says "{output}".'))
    return found


TABLES = {
    "tau-bench": DatasetTable(
        "tau-bench",
        "An agent that does nothing passes the tasks whose gold actions change nothing, and that ask for no answer. "
        "The second rate leaves those out.",
        [Column("pass_rate", "Pass rate"), Column("pass_rate_where_needed", "Where something needs doing")],
        by_label=True,
        parts=["needs_doing"],
        pass_rates_among={"pass_rate_where_needed": "needs_doing"},
    )
}
