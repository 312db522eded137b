"""What can go wrong with a tool. A fault is one class, and one line in `seams.FAULTS`."""

from aah_app.core.config import NO_FAULT
from aah_app.core.message_parts import did_you_mean
from aah_app.seams import FAULTS


def fault_labels() -> dict[str, str]:
    """By name, what completes "The tool ..."."""
    return {name: fault.label for name, fault in FAULTS.items()}


def crossed_faults() -> list[str]:
    """What `--fault` takes."""
    return [NO_FAULT, *(name for name, fault in FAULTS.items() if fault.passes)]


def unknown_fault(name: str) -> str:
    return f"'{name}' is not one of the faults {', '.join(FAULTS)}.{did_you_mean(name, list(FAULTS))}"
