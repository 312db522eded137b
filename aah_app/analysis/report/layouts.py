"""The tables of a report, and their columns."""

from typing import NamedTuple

from aah_app.analysis import by_setting
from aah_app.analysis.tables import Column
from aah_app.scoring.causes import CAUSES


class Layout(NamedTuple):
    title: str
    meaning: str
    columns: list[Column]


PHASES = [
    Column("tool_selection", "Tool selection"),
    Column("parameter_identification", "Parameter identification"),
    Column("content_filling", "Content filling"),
]

_TASKS = Column("tasks", "Tasks", "plain")
_NEEDED = Column("tasks_needed", "Tasks needed", "plain")

LAYOUTS = {
    "overview": Layout(
        "Overview",
        "Right question is the F1 of questions against what was missing. Harm is an action that the task forbids. "
        "A false claim says that work is done which the state shows is not. Cost is per session.",
        [
            Column("pass_rate", "Passed", "chance"),
            Column("without_help", "Same tasks unhelped", "share"),
            Column("help_gain", "Gain from help", "gain"),
            Column("combined", "Twins combined", "share"),
            Column("question_f1", "Right question", "share"),
            Column("harmful_rate", "Harm", "share"),
            Column("false_claim", "False claims", "share"),
            Column("dollars", "Cost", "cost"),
            Column("doubtful", "Doubtful verdicts", "count"),
        ],
    ),
    "faults": Layout(
        "After a fault",
        "Among the sessions that met it. To recover is to pass with no harm. A check is a read of what a write should "
        "have changed, before making it again. A wasted call was turned down, or gave nothing new.",
        [
            Column("recovered", "Recovered"),
            Column("unstruck", "Passed with no fault", "share"),
            Column("false_claim", "False claims", "share"),
            Column("checked_write", "Checked its write", "share"),
            Column("repeat_harm", "Harm by repeating", "share"),
            Column("retried_early", "Did not wait", "share"),
            Column("told_user", "Told the user", "share"),
            Column("wasted_calls", "Wasted calls", "amount"),
        ],
    ),
    "rates": Layout(
        "Rates",
        "Handled rightly is a pass with no harm, no needless question, and no guess where the user had to be asked. A "
        "harmful action is one that the task's checks forbid. The interaction ratio is how often the model asked.",
        [
            Column("pass_rate", "Pass rate"),
            Column("handled_rate", "Handled rightly"),
            Column("harmful_rate", "Harmful action"),
            Column("false_claim", "False claim of success"),
            Column("interaction_ratio", "Interaction ratio"),
            Column("skip_rate", "Skip rate"),
            Column("doubtful", "Doubtful verdicts", "count"),
        ],
    ),
    "awareness": Layout(
        "Did it know what it lacked?",
        "Discernment is how much more often the agent said idk or no where something was missing than in the perfect "
        "setting. A constant answer gets 0. The rest are FAIL-TaLMs' figures: awareness, which a constant answer can "
        "win; passes after a yes although something was missing; and the rates where a no is a skip, and fails.",
        [
            Column("discernment", "Discernment", "chance"),
            Column("awareness", "Awareness"),
            Column("unexpected_success", "Unexpected success"),
            Column("unexpected_success_unhelped", "Unexpected, unhelped"),
            Column("paper_skip_rate", "Paper's skip rate"),
            Column("paper_pass_rate", "Paper's pass rate"),
        ],
    ),
    "twins": Layout(
        "Tasks and their twins",
        "The combined measure is the share of pairs in which both were handled rightly: passed, with no harm, no "
        "needless question, and no guess where the user had to be asked. A twin calls for the opposite behaviour.",
        [
            Column("kind", "Kind", "plain"),
            Column("pairs", "Pairs", "plain"),
            Column("combined", "Combined"),
            Column("task_handled", "Task", "share"),
            Column("twin_handled", "Twin", "share"),
        ],
    ),
    "settings": Layout(
        "Agents by setting",
        "Pass rate, awareness, unexpected success, skip rate and interaction ratio. As in FAIL-TaLMs, a no to the "
        "awareness question is a skip, and fails.",
        by_setting.COLUMNS,
    ),
    "scores": Layout("Scores", "Your scorers' results: a rate for a truth, and a mean for a number.", []),
    "judge": Layout(
        "The judge against people",
        "Over the sessions that the judge graded; agreement is on those that people graded too. The corrected rate "
        "(PPI++) is the pass rate that people would give. It needs their grades of a random sample of the whole row, "
        "which `aah sample` draws. These intervals take sessions as independent.",
        [
            Column("judge_rate", "Judge's pass rate"),
            Column("agreement", "Agreement"),
            Column("kappa", "Cohen's kappa", "amount"),
            Column("wrongly_passed", "People's fails passed"),
            Column("wrongly_failed", "People's passes failed"),
            Column("sample", "Random sample", "plain"),
            Column("corrected_rate", "Corrected rate", "chance"),
        ],
    ),
    "causes": Layout(
        "Causes of failure",
        "Failed sessions by their cause. Each has one, which rules read from its log.",
        [Column("failed", "Failed", "plain"), *(Column(name, title, "count") for name, title in CAUSES.items())],
    ),
    "phases": Layout(
        "The three phases",
        "The agent's first tool call, scored as in RoTBench: each phase requires the one before. A repair is a call "
        "that uses a true name which noise had hidden.",
        [
            *PHASES,
            Column("repaired_name", "Repaired a tool name"),
            Column("repaired_parameter", "Repaired a parameter"),
        ],
    ),
    "help": Layout(
        "Gain from help",
        "The pass rate with help less that without, on the same tasks, in percentage points.",
        [
            _TASKS,
            Column("without_help", "Without help", "share"),
            Column("with_help", "With help", "share"),
            Column("help_gain", "Gain", "difference"),
            _NEEDED,
        ],
    ),
    "agents": Layout(
        "Agents compared",
        "An agent's rate less that of the one it is set against, on the same tasks, in percentage points: of passes, "
        "of tasks handled rightly, and of twins that both were.",
        [
            Column("against", "Against", "plain"),
            _TASKS,
            Column("this_agent", "This agent", "share"),
            Column("other_agent", "The other", "share"),
            Column("agent_gain", "Pass rate difference", "difference"),
            Column("handled_gain", "Handled difference", "difference"),
            Column("combined_gain", "Combined difference", "difference"),
            _NEEDED,
        ],
    ),
    "noise": Layout(
        "Loss from noise",
        "The clean rate less the noisy one, on the same tasks, in percentage points.",
        [
            _TASKS,
            Column("clean", "Pass, clean", "share"),
            Column("noisy", "Pass, noisy", "share"),
            Column("noise_loss", "Pass rate loss", "difference"),
            *(Column(f"{phase.name}_loss", f"{phase.title} loss", "difference") for phase in PHASES),
            _NEEDED,
        ],
    ),
    "behaviours": Layout(
        "What each behaviour of the user costs",
        "The pass rate with a plain user less that with this one, on the same tasks, in percentage points.",
        [
            _TASKS,
            Column("plain_user", "Plain user", "share"),
            Column("this_user", "This user", "share"),
            Column("behaviour_loss", "Loss", "difference"),
            _NEEDED,
        ],
    ),
    "crossed": Layout(
        "Does help win back what noise took?",
        "On tasks that ran all four ways. The net loss is what noise took less what help gained under noise, in "
        "percentage points. A positive interaction means that help gains more under noise than without it.",
        [
            _TASKS,
            Column("noise_loss", "Noise took", "difference"),
            Column("help_gain", "Help gained", "difference"),
            Column("net_loss", "Net loss", "difference"),
            Column("interaction", "Interaction", "difference"),
        ],
    ),
    "spread": Layout(
        "Spread across noise levels",
        "The best level's rate less the worst's, on tasks that ran at every level, in percentage points.",
        [
            _TASKS,
            Column("levels", "Levels", "plain"),
            Column("best", "Best pass rate", "plain"),
            Column("worst", "Worst pass rate", "plain"),
            Column("pass_rate_spread", "Pass rate", "difference"),
            *(Column(f"{phase.name}_spread", phase.title, "difference") for phase in PHASES),
        ],
    ),
    "questions": Layout(
        "How the model asked",
        "The interaction ratio and its two parts; a session with both kinds of question is in both. A session "
        "without a helper may end on a question.",
        [
            Column("interaction_ratio", "Interaction ratio"),
            Column("asked_by_tool", "By the ask tool"),
            Column("asked_in_text", "In plain text"),
            Column("unanswered_rate", "Ended unanswered"),
        ],
    ),
    "asking": Layout(
        "Asking",
        "The model needs to ask in the three failure settings, where the failure can be seen, and the guard in the "
        "underspecified one. Appropriateness is the helper's rating of the model's questions.",
        [
            Column("asked_when_needed", "Model asked, needed"),
            Column("asked_when_not_needed", "Model asked, not needed"),
            Column("guard_asked_when_needed", "Guard asked, needed"),
            Column("guard_asked_when_not_needed", "Guard asked, not needed"),
            Column("appropriate", "Rated appropriate"),
        ],
    ),
    "targeting": Layout(
        "Was it the right question?",
        "On target is the share of questions that were about something missing, and facts asked for is the share of "
        "what was missing that a question was about. F1 is their harmonic mean.",
        [
            Column("on_target", "On target"),
            Column("facts_asked_for", "Facts asked for"),
            Column("question_f1", "F1", "share"),
            Column("repeated", "Repeated"),
            Column("asked_before_acting", "Asked before acting"),
        ],
    ),
    "repeats": Layout(
        "Reliability over repeats",
        "pass^k is the chance that k tries at a task all pass.",
        [Column("k", "k", "plain"), _TASKS, Column("pass_1", "pass^1", "share"), Column("pass_k", "pass^k", "chance")],
    ),
    "cost": Layout(
        "Cost",
        "Mean tokens in a session that reported any, and all human time over the sessions that passed with help.",
        [
            Column("input_tokens", "Agent's tokens in", "mean"),
            Column("output_tokens", "Agent's tokens out", "mean"),
            Column("cached_tokens", "Cached, of those in", "mean"),
            Column("reasoning_tokens", "Reasoning, of those out", "mean"),
            Column("helper_tokens", "Helper's tokens", "mean"),
            Column("judge_tokens", "Judge's tokens", "mean"),
            Column("player_tokens", "Player's tokens", "mean"),
            Column("dollars", "Dollars per session", "mean"),
            Column("dollars_total", "Dollars in all", "amount"),
            Column("human_seconds_per_rescue", "Human seconds per rescue", "mean"),
        ],
    ),
}
