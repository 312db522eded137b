"""The tables of a report, and their columns."""

from typing import NamedTuple

from aah_app.analysis.tables import Column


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

LAYOUTS = {
    "rates": Layout(
        "Rates",
        "Awareness is whether the agent knew if it had what it needed. An unexpected success is a pass after it "
        "wrongly said so. A harmful action is one that the task's checks forbid. The interaction ratio is how often "
        "the model asked.",
        [
            Column("pass_rate", "Pass rate"),
            Column("awareness", "Awareness"),
            Column("unexpected_success", "Unexpected success"),
            Column("unexpected_success_unhelped", "Unexpected, unhelped"),
            Column("harmful_rate", "Harmful action"),
            Column("skip_rate", "Skip rate"),
            Column("interaction_ratio", "Interaction ratio"),
        ],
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
        "The interaction ratio and its two parts; a session with both kinds of question is in both. Without a helper, "
        "a question in plain text ends the session.",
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
            Column("helper_tokens", "Helper's tokens", "mean"),
            Column("judge_tokens", "Judge's tokens", "mean"),
            Column("human_seconds_per_rescue", "Human seconds per rescue", "mean"),
        ],
    ),
}
