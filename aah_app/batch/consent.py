"""What an unattended run may do outside its sessions' own environments."""

from collections import defaultdict
from collections.abc import Iterable

from aah_app.batch.planned import PlannedSession
from aah_app.core.message_parts import first_few
from aah_app.core.scenario import Scenario, ToolSpec
from aah_app.tools.places import common_place


def objection(jobs: Iterable[PlannedSession], allow_effects: bool, allow_http: bool = False) -> str | None:
    """Why these sessions may not run. An agent may call any tool that it is shown, whatever the task's own path is."""
    scenarios: dict[str, Scenario] = {}
    in_play: defaultdict[str, dict[str, ToolSpec]] = defaultdict(dict)
    for job in (job for job in jobs if job.config.setting != "no-tools"):
        scenarios[job.scenario.id] = job.scenario
        for tool in job.scenario.tools_for(job.task):
            if _acts_outside(tool, allow_http):
                in_play[job.scenario.id][tool.name] = tool
    for scenario in scenarios.values():
        tools = list(in_play[scenario.id].values())
        actors = [] if allow_effects else outside_actors(scenario, tools, allow_http)
        if why := _mixes_sessions(scenario, tools) or _needs_consent(scenario, actors):
            return why
    return None


def may_act_outside(scenario: Scenario) -> bool:
    return bool(scenario.environment.reset) or any(tool.effects for tool in scenario.tools)


def outside_actors(scenario: Scenario, tools: Iterable[ToolSpec], allow_http: bool) -> list[str]:
    """What may change things outside a session that has these tools."""
    names = [tool.name for tool in tools if _acts_outside(tool, allow_http)]
    return names + ["its reset"] * bool(scenario.environment.reset)


def _acts_outside(tool: ToolSpec, allow_http: bool) -> bool:
    is_real = tool.python or tool.mcp or (tool.http and (allow_http or not tool.played))
    return bool(tool.effects and is_real)


def _mixes_sessions(scenario: Scenario, tools: list[ToolSpec]) -> str | None:
    for tool in () if scenario.environment.reset else tools:
        if place := common_place(scenario, tool):
            own = "give the server ${AAH_FOLDER} and a 'seed'; " if tool.mcp and tool.mcp.command else ""
            return (
                f"In '{scenario.id}', {tool.name} changes {place}, where each session would meet what others have "
                f"done. Either {own}name a 'reset' function under 'environment', so that sessions take turns; or "
                "write 'shared: true' there, if they may meet. The run then needs --allow-effects for what it changes "
                "outside. If the tool changes nothing, give it 'effects: false'."
            )
    return None


def _needs_consent(scenario: Scenario, names: list[str]) -> str | None:
    if not names:
        return None
    return (
        f"In '{scenario.id}', {first_few(names)} may change things outside the session. Add --allow-effects to run "
        "it, or give 'effects: false' to a tool that changes only the session's own folder or its server's memory."
    )
