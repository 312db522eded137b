from contextlib import AsyncExitStack
from functools import partial

import pytest

from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.engine import actions
from tests.support.sessions import workbench


class Desk:
    """A workbench on which a function or a spec takes the seat, and a person helps."""

    def __init__(self, stack, folder):
        self._stack, self.db, self.bench = stack, folder / "sessions.db", None

    async def open(self, function=None, scenario=None):
        """A second call is a restart of the server."""
        await self._stack.aclose()
        self.bench = await self._stack.enter_async_context(workbench(self.db, None, scenario))
        if function:
            self.bench.models.seat("mine", function)

    async def start(self, agent, scenario=None, **config):
        if self.bench is None:
            await self.open(agent if callable(agent) else None, scenario)
        config = Config(**{"model": "mine" if callable(agent) else agent, "helper": "human"} | config)
        return await self.bench.run(await self.bench.create(*self.bench.catalog.task("ferry/skarra"), config))

    async def act(self, state, action, *arguments):
        await self.bench.act(state.id, partial(action, *arguments))
        return await self.bench.run(self.bench.log(state.id))

    async def help(self, state, action="answer", **fields):
        return await self.act(state, actions.give_help, ev.HelpGiven(action=action, request=state.pending.id, **fields))


@pytest.fixture
async def desk(tmp_path):
    async with AsyncExitStack() as stack:
        yield Desk(stack, tmp_path)
