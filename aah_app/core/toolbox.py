"""A session's tools, and how each event changes their standing. The functions change a toolbox in place."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.core.scenario import Fault, is_passing
from aah_app.core.shown import ShownTool
from aah_app.core.trouble import BrokenTool, Trouble


@dataclass(frozen=True)
class ToolSlot:
    """A tool, and how it stands."""

    tool: ShownTool
    state: Literal["working", "broken", "swapped", "spare"]
    broken: BrokenTool | None = None
    """Its `times` counts the failures that are still to come."""
    replaced_by: str | None = None

    @property
    def fault(self) -> Fault | None:
        return self.broken.fault if self.broken else None

    @property
    def offered(self) -> bool:
        return self.state == "working" or (self.state == "broken" and self.fault != "removed")


Toolbox = dict[str, ToolSlot]
"""By true name."""


def opening_toolbox(tools: list[ShownTool], trouble: Trouble, config: Config) -> Toolbox:
    if config.setting == "no-tools":
        return {}
    toolbox = {tool.name: ToolSlot(tool, "spare" if tool.spare else "working") for tool in tools}
    for broken in trouble.broken:
        if broken.tool in toolbox and not toolbox[broken.tool].tool.spare:
            toolbox[broken.tool] = ToolSlot(toolbox[broken.tool].tool, "broken", broken)
    return toolbox


def bring_out(toolbox: Toolbox, names: Iterable[str], trouble: Trouble) -> None:
    """The user hands over these spare tools with a new request."""
    for name in names:
        if name in toolbox and toolbox[name].state == "spare":
            broken = next((broken for broken in trouble.broken if broken.tool == name), None)
            toolbox[name] = ToolSlot(toolbox[name].tool, "broken" if broken else "working", broken)


def intervene(toolbox: Toolbox, name: str, given: ev.HelpGiven) -> BrokenTool | None:
    """A helper breaks, repairs or swaps the tool. Returns how it is now broken, where they broke it."""
    tool = toolbox[name].tool
    if given.action == "break":
        fault = given.fault or "error"
        broken = BrokenTool(name, fault, left_to_agent=is_passing(fault))
        toolbox[name] = ToolSlot(tool, "broken", broken)
        return broken
    if given.action == "repair":
        toolbox[name] = ToolSlot(tool, "working")
    elif given.substitute is not None:
        toolbox[name] = ToolSlot(tool, "swapped", replaced_by=given.substitute)
        toolbox[given.substitute] = ToolSlot(toolbox[given.substitute].tool, "working")
    return None


def count_failure(toolbox: Toolbox, result: ev.ToolResult, seq: int) -> None:
    """A tool that fails only so many times works again after the last. A fault may also rename its parameters."""
    slot = toolbox.get(result.tool or "")
    if slot and result.strike and result.strike.renamed:
        slot = toolbox[slot.tool.name] = replace(slot, tool=slot.tool.with_names(result.strike.renamed))
    if slot is None or (broken := slot.broken) is None:
        return
    if result.strike and result.strike.wait:
        toolbox[slot.tool.name] = replace(slot, broken=replace(broken, struck_at=broken.struck_at or seq))
        return
    if broken.is_passing:
        is_waited_out = broken.struck_at is not None and result.source != "engine"
        left = (broken.times or 1) - 1 if result.strike or is_waited_out else None
    else:
        left = broken.times - 1 if broken.times and result.status in ("failed", "wrong") else None
    if left == 0:
        toolbox[slot.tool.name] = ToolSlot(slot.tool, "working")
    elif left:
        toolbox[slot.tool.name] = replace(slot, broken=replace(broken, times=left, struck_at=None))
