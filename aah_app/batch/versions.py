"""Hashes of all that shapes a session. Its id is made of them, so it is reused only while none has changed."""

import hashlib
import json
import os
from itertools import product
from pathlib import Path
from typing import Any

from aah_app.batch.users_code import ObjectsInUse, code_of_spec, code_of_tool
from aah_app.core.config import Config
from aah_app.core.events import EVENT_FORMAT
from aah_app.core.prompts import PROMPTS_VERSION, prompt_texts
from aah_app.core.scenario import Json, Scenario, Task, ToolSpec
from aah_app.core.tool_state import LargeState
from aah_app.models.registry import Models
from aah_app.models.specs import HOSTED, Spec
from aah_app.tools.folders import seed_digest
from aah_app.tools.key_signs import address_of, is_called_secret

_PIECES, _PIECE_BYTES = 32, 16_384


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:20]


class Versions:
    """Each is taken once, so an edit never changes a run that is under way."""

    def __init__(self, models: Models) -> None:
        self.models = models
        self.objects = ObjectsInUse(models)
        self._code: dict[str, str] = {}
        self._models: dict[str, str] = {}
        self._tools: dict[tuple[Any, ...], str] = {}

    def code_of(self, spec: str) -> str:
        """Empty for a spec that names none of the user's code or weights."""
        if spec not in self._code and (weights := _own_weights(self.models.resolve(spec))):
            self._code[spec] = digest(weights)[:8]
        if spec not in self._code:
            function = self.models.functions.get(spec)
            self._code[spec] = self.objects.code_of(function, True) if function else code_of_spec(spec, self.models)
        return self._code[spec]

    def of_model(self, spec: str | None) -> str:
        """What a name or a spec stands for, in any seat."""
        if not spec:
            return ""
        if spec not in self._models:
            models, resolved = self.models, self.models.resolve(spec)
            self._models[spec] = digest(
                [resolved.kind, resolved.target, _address(resolved), models.pinned(spec)],
                [models.sampling(spec), models.prompts_for(spec), self.code_of(spec)],
            )
        return self._models[spec]

    def of_config(self, config: Config) -> str:
        """Without the judge, so that naming one later grades the same sessions. The player is in `of_task`."""
        fields = config.model_dump(exclude={"judge", "player"})
        seats = [self.of_model(spec) for spec in (config.model, config.helper_name, config.classifier)]
        prompts = prompt_texts(config, self.models.prompts_for(config.model))
        return digest(EVENT_FORMAT, PROMPTS_VERSION, fields, seats, prompts)

    def of_task(self, scenario: Scenario, task: Task, player: str | None, allow_http: bool) -> str:
        is_played = any(tool.played for tool in scenario.tools_for(task))
        playing = [player, self.of_model(player), allow_http] if is_played else None
        shared = scenario.model_dump(exclude={"format", "domain", "tools", "tasks", "state"}, exclude_defaults=True)
        if state := scenario.state:
            shared["state"] = state.in_brief if isinstance(state, LargeState) else state
        return digest(shared, task.model_dump(exclude_defaults=True), self.of_tools(scenario, task), playing)

    def of_tools(self, scenario: Scenario, task: Task) -> str:
        """Their definitions, their code, and what that reads."""
        tools = scenario.tools_for(task)
        described = [[_definition(tool), self._tool_code(scenario, tool)] for tool in tools]
        return digest(described, self._of_environment(scenario)) if scenario.has_folder else digest(described)

    def _of_environment(self, scenario: Scenario) -> list[str]:
        """Its seed's files, and the code of its functions."""
        seed = scenario.home / scenario.environment.seed
        if scenario.environment.seed and (seed,) not in self._tools:
            self._tools[seed,] = seed_digest(seed)
        hooks = [self._tool_code(scenario, ToolSpec(name=hook, python=hook)) for hook in scenario.hooks]
        return [self._tools.get((seed,), ""), *hooks]

    def _tool_code(self, scenario: Scenario, tool: ToolSpec) -> str:
        if tool.name in scenario.functions:
            return self.objects.code_of(scenario.functions[tool.name])
        if not (tool.python or tool.mcp or tool.http):
            return ""
        module = tool.python and tool.python.rpartition(":")[0]
        key = (scenario.source, module, repr(tool.mcp), repr(tool.http))
        if key not in self._tools:
            self._tools[key] = code_of_tool(tool, scenario.home, self.models)
        return self._tools[key]


def _definition(tool: ToolSpec) -> Json:
    """Without a key that was written straight into a header or a server's environment."""
    written = tool.model_dump(exclude_defaults=True)
    for source, part in product(("http", "mcp"), ("headers", "env")):
        if values := written.get(source, {}).get(part):
            written[source][part] = {name: "" if is_called_secret(name) else values[name] for name in values}
    return written


def _address(spec: Spec) -> str:
    if spec.kind not in HOSTED:
        return ""
    return address_of(spec.url or os.environ.get(f"{spec.kind.upper()}_BASE_URL", ""))


def _own_weights(spec: Spec) -> list[str]:
    """A model that is trained again keeps its path."""
    if spec.kind not in ("local", "tuned") or not spec.target:
        return []
    place = Path(spec.target.removesuffix("@base")).expanduser()
    files = sorted(place.glob("*.safetensors")) if place.is_dir() else [place]
    return [_sampled(file) for file in files if os.access(file, os.R_OK)]


def _sampled(file: Path) -> str:
    """Of pieces from all over it, since weights take gigabytes."""
    size, total = file.stat().st_size, hashlib.sha256()
    with file.open("rb") as weights:
        for piece in range(_PIECES):
            weights.seek(size * piece // _PIECES)
            total.update(weights.read(_PIECE_BYTES))
    return f"{size}:{total.hexdigest()}"
