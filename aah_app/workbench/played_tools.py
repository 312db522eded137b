"""Tools whose results a model or the annotator supplies. Each result is stored and reused."""

from functools import partial

from aah_app.core.config import Config
from aah_app.core.scenario import Json, ToolSpec
from aah_app.core.shown import ShownTool
from aah_app.engine.calls import Played
from aah_app.models.base import ModelError
from aah_app.models.registry import Models
from aah_app.store.scenarios import played_result, save_played_result
from aah_app.store.sessions import Store
from aah_app.store.writer import Writer
from aah_app.users.player import play_tool


class PlayedTools:
    def __init__(self, store: Store, writer: Writer, models: Models) -> None:
        self._store = store
        self._writer = writer
        self._models = models

    async def result(self, config: Config, tool: ShownTool, arguments: Json) -> Played | None:
        """None where the annotator must play it."""
        spec = played_spec(tool)
        if known := played_result(self._store, spec, arguments):
            return Played(*known)
        if config.player is None:
            if config.helper == "human":
                return None
            raise ModelError(f"Nobody plays the tool '{tool.name}'. Name a model for that with --player SPEC.")
        content, usage = await play_tool(self._models.get(config.player), spec, arguments)
        await self.remember(tool, arguments, content, config.player)
        first_stored = played_result(self._store, spec, arguments)
        return Played(*(first_stored or (content, config.player)), usage)

    async def remember(self, tool: ShownTool, arguments: Json, content: str, played_by: str) -> None:
        await self._writer.submit(
            partial(save_played_result, self._store, played_spec(tool), arguments, content, played_by)
        )


def played_spec(tool: ShownTool) -> ToolSpec:
    return ToolSpec(name=tool.name, description=tool.shown.description, parameters=tool.parameters, played=True)
