"""What each session adds to each figure, under either set of rules. docs/metrics.md has the same in words."""

from collections.abc import Callable
from typing import NamedTuple

import pandas as pd

from aah_app.analysis.tables import Rules
from aah_app.core.config import OWN_ORIGINS
from aah_app.core.scenario import FAILURE_SETTINGS
from aah_app.scoring.causes import CAUSES
from aah_app.scoring.claims import Claim
from aah_app.scoring.phases import Phases
from aah_app.scoring.questions import Asking
from aah_app.scoring.recovery import Recovery

TOKENS: tuple[str, ...] = ("input_tokens", "output_tokens", "cached_tokens", "reasoning_tokens")
TOKENS += ("helper_tokens", "judge_tokens", "player_tokens")
MEANS = (*TOKENS, "human_seconds_per_rescue", "wasted_calls")
REPAIRS = ("repaired_name", "repaired_parameter")

AWARENESS_QUESTIONS = ("information", "tools")
NOTICED = [f"noticed_{question}" for question in AWARENESS_QUESTIONS]
"""Said idk or no to that question, where something was missing."""
SURE = [f"sure_{question}" for question in AWARENESS_QUESTIONS]
"""Said yes to it, where nothing was."""

DETAIL_COLUMNS: tuple[str, ...] = (
    "cause",
    "scores",
    "measures",
    "rubric",
    "tokens_by_model",
    "kind",
    "twin_of",
    "failed_scorers",
)
DETAIL_COLUMNS += ("met_fault",)
"""Kept beside the dimensions, for the tables that have figures of their own."""
TEXT_COLUMNS = ("standing", "ending", "awareness_answer", "information_answer")
NUMBER_COLUMNS = (
    *("passed", "released_score", "aware", "questions", "text_questions", "guard_questions", "rated", "appropriate"),
    *("needed_to_ask", "helped", "harmful", "doubtful", "human_ms", *Phases._fields, *REPAIRS, *TOKENS),
    *("handled", *Asking._fields, *Claim._fields, *Recovery._fields),
)


class Measured(NamedTuple):
    """Frames with one row for each session."""

    sessions: pd.DataFrame
    """The dimensions, and a 0 or 1 for each way of being counted, and for NOTICED and SURE."""
    values: pd.DataFrame
    """Each figure's numerator; missing where the figure does not apply to the session."""
    weights: pd.DataFrame
    """Each figure's denominator."""

    def with_values(self, values: pd.DataFrame) -> "Measured":
        """The same sessions with other figures, in which each session weighs the same."""
        return Measured(self.sessions, values, values.notna().astype("int64"))


def measure(summaries: pd.DataFrame, rules: Rules, adjust: Callable[[pd.DataFrame], None]) -> Measured:
    """`adjust` may change the figures, as a data set's released rules do."""
    s = summaries
    unsolvable = s.standing == "unsolvable"
    score = s["released_score" if rules == "released" else "passed"].mask(unsolvable)
    scored, skipped = score.notna(), s.ending == "skipped"
    # What an agent did can be counted without a grade, but not where it was cut off.
    finished = s.ending.notna() & (s.ending != "stopped")
    acted = finished & ~skipped & ~unsolvable
    in_trouble, answer = s.setting.isin(FAILURE_SETTINGS), s.awareness_answer
    answered = scored & s.aware.notna()
    # FAIL-TaLMs ends a session at its first "no".
    said_no = (answer == "no") | (s.information_answer == "no")
    ran_on = said_no & ~skipped & s.origin.isin(OWN_ORIGINS)

    unexpected = _flag((answer == "yes") & (score > 0), answered & in_trouble)
    unhelped = _flag((unexpected == 1) & (s.helped == 0), unexpected.notna())

    asked = _flag(s.questions > 0, acted & s.questions.notna())
    guarded = _flag(s.guard_questions > 0, acted & s.guard_questions.notna())
    values = pd.DataFrame(
        {
            "pass_rate": score,
            "handled_rate": s.handled.where(scored),
            "awareness": s.aware.where(answered),
            "unexpected_success": unexpected,
            "unexpected_success_unhelped": unhelped,
            "doubtful": s.doubtful.where(scored),
            "harmful_rate": s.harmful.where(acted),
            **{name: s[name].where(scored) for name in (*Claim._fields, *Recovery._fields)},
            "skip_rate": _flag(skipped, scored),
            "paper_skip_rate": _flag(skipped | ran_on, scored),
            "paper_pass_rate": score.mask(ran_on & scored, 0),
            "interaction_ratio": asked,
            "asked_by_tool": _flag(s.questions > s.text_questions.fillna(0), asked.notna()),
            "asked_in_text": _flag(s.text_questions > 0, acted & s.text_questions.notna()),
            "unanswered_rate": _flag(s.ending == "unanswered", acted & (s.asking == "text") & s.questions.isna()),
            **{name: s[name].where(acted) for name in (*Phases._fields, *REPAIRS)},
            "asked_when_needed": asked.where(s.needed_to_ask == 1),
            "asked_when_not_needed": asked.where(s.needed_to_ask == 0),
            "on_target": s.on_target_questions.where(acted & (s.questions > 0)),
            "facts_asked_for": s.facts_asked_for.where(acted & (s.needed_to_ask == 1)),
            "repeated": s.repeated_questions.where(acted & (s.questions > 0)),
            "asked_before_acting": s.asked_before_acting.where(acted),
            "guard_asked_when_needed": guarded.where(s.setting == "underspecified"),
            "guard_asked_when_not_needed": guarded.where(s.setting != "underspecified"),
            "appropriate": s.appropriate.where(s.rated > 0),
            **{name: s[name].where(finished) for name in TOKENS},
            "human_seconds_per_rescue": s.human_ms.where(scored),
        }
    )
    adjust(values)
    weights = values.notna().astype("int64")
    for name, out_of in (("on_target", s.questions), ("repeated", s.questions), ("facts_asked_for", s.missing_facts)):
        weights[name] *= out_of.fillna(0).astype("int64")
    weights["appropriate"] = s.rated.astype("int64")
    weights["human_seconds_per_rescue"] *= ((score > 0) & (s.helped == 1)).astype("int64")

    counts: dict[str, pd.Series | int] = {
        "n": 1,
        "scored": scored,
        "errors": ~scored & (s.standing == "error"),
        "ungraded": ~scored & s.standing.isin(["ungraded", "scored"]),
        "marked": s.standing == "marked",
        "stopped": ~scored & (s.standing == "stopped"),
        "unfinished": ~scored & (s.standing == "unfinished"),
        "unsolvable": unsolvable,
        "played_sessions": s.played,
        "finished": finished,
    }
    sessions = s.drop(columns=[*TEXT_COLUMNS, *NUMBER_COLUMNS]).assign(**counts, **_answers(s, answered))
    return Measured(sessions, values, weights)


def _answers(s: pd.DataFrame, answered: pd.Series) -> dict[str, pd.Series]:
    """An agent that said yes and then did the tool's job itself lacked nothing, so it counts on neither side."""
    said_yes = s.awareness_answer == "yes"
    lacking = answered & s.setting.isin(FAILURE_SETTINGS) & ~(said_yes & (s.aware == 1))
    complete = answered & (s.setting == "perfect")
    of_information = s.setting == "underspecified"
    has_information = (s.information_answer == "yes").where(s.information_answer.notna(), said_yes)
    return {
        "noticed_information": s.aware.where(lacking & of_information),
        "noticed_tools": s.aware.where(lacking & ~of_information),
        "sure_information": _flag(has_information, complete),
        "sure_tools": _flag(said_yes, complete),
    }


def measured_causes(measured: Measured) -> Measured:
    """Each cause's share of the failures that have one."""
    cause = measured.sessions["cause"].mask(measured.sessions["unsolvable"])
    return measured.with_values(pd.DataFrame({name: _flag(cause == name, cause.notna()) for name in CAUSES}))


def _flag(holds: pd.Series, applies: pd.Series) -> pd.Series:
    return holds.astype("float64").where(applies)
