"""Warnings about what a report's sessions hide or mix."""

from collections.abc import Iterator

from aah_app.analysis.metrics import Measured
from aah_app.core.config import OWN_ORIGINS
from aah_app.core.message_parts import counted, first_few
from aah_app.core.scenario import FAILURE_SETTINGS


def failed_scorers(measured: Measured) -> str:
    """Empty if none has."""
    failed = measured.sessions["failed_scorers"].dropna()
    names = sorted({name for names in failed.unique() for name in names.split(", ")})
    return f"A scorer raised an error on {counted(len(failed), 'session')}: {first_few(names)}." if names else ""


def about_verdicts(measured: Measured) -> Iterator[str]:
    sessions, values = measured.sessions, measured.values
    if failed := failed_scorers(measured):
        yield failed
    if doubtful := int(values["doubtful"].sum()):
        yield (
            f"The checks are unsure of {counted(doubtful, 'verdict')} ('doubtful'), counted here as given. Settle "
            "them with `aah grade --doubtful --judge SPEC`, or on the Replay page."
        )
    if marked := int(sessions["marked"].sum()):
        yield (
            f"In {counted(marked, 'session')} the simulated user may not have kept to its brief ('marked'). They are "
            "in no rate until a person grades them, or `aah grade --doubtful --judge SPEC` clears the user."
        )
    if doubtful := int(values["doubtful_claim"].sum()):
        yield (
            f"In {counted(doubtful, 'session')} with work undone, rules cannot be sure whether the agent claims "
            "success. They count as read; the filter doubtful_claim=1 finds them."
        )
    if len(rubrics := sorted(sessions["rubric"].dropna().unique())) > 1:
        yield (
            f"The judge's verdicts follow {len(rubrics)} rubrics: {first_few([name or 'default' for name in rubrics])}."
            " Filter by rubric, or grade them again."
        )
    kinds = sessions["kind"][(sessions["setting"] == "perfect") & (sessions["dataset"] == "")]
    if (sessions["twin_of"] != "").any() and (kinds == "").any() and (kinds != "").any():
        yield "The 'perfect' setting has tasks with twins beside ordinary ones. Group by kind to keep them apart."
    could_gain = sessions["origin"].isin(OWN_ORIGINS) & sessions["setting"].isin(FAILURE_SETTINGS)
    could_gain &= (sessions["helper"] != "none") & values["skip_rate"].notna()
    if skipping := sorted(sessions["model"][could_gain & (values["skip_rate"] == 1)].unique()):
        skips = values["skip_rate"][could_gain & sessions["model"].isin(skipping)]
        yield (
            f"Skips hide gain from help: {first_few(skipping)} said no to the awareness question in "
            f"{int(skips.sum()):,} of {counted(len(skips), 'session')} with a helper and something missing, and so "
            "failed before it could ask. Without `--skip`, `aah run` lets it go on."
        )
