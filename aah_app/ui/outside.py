"""What a person is told before they start a session that may act outside itself."""

from collections.abc import Iterable

from aah_app.batch.consent import outside_actors
from aah_app.core.message_parts import first_few
from aah_app.core.scenario import Scenario


def outside_warning(scenarios: Iterable[Scenario], allow_http: bool) -> str:
    """Empty where none of them can."""
    found = {scenario.id: outside_actors(scenario, scenario.tools, allow_http) for scenario in scenarios}
    places = [f"{first_few(actors)} (in {name})" for name, actors in found.items() if actors]
    if not places:
        return ""
    return f"A session calls these without asking you, and they may change things outside AAH: {first_few(places)}."
