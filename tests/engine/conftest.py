from contextlib import AsyncExitStack
from functools import partial

import pytest

from aah_app.core.config import Config
from aah_app.core.events import HelpGiven
from aah_app.engine import actions
from tests.support.sessions import workbench


class Session:
    """One session on a workbench of its own, with a person as the helper."""

    def __init__(self, bench, session):
        self.bench, self.id = bench, session

    @property
    def state(self):
        return self.bench.store.state(self.id)

    @property
    def results(self):
        return [record.result for record in self.state.calls.values()]

    async def run(self):
        await self.bench.run(self.bench.log(self.id))
        return self

    async def act(self, action, argument="tester"):
        await self.bench.act(self.id, partial(action, argument))

    async def intervene(self, action, **fields):
        await self.act(actions.give_help, HelpGiven(action=action, **fields))

    async def help(self, action, **fields):
        await self.intervene(action, **{"request": self.state.pending.id} | fields)
        await self.run()


@pytest.fixture
async def start(tmp_path):
    async with AsyncExitStack() as stack:

        async def start(script=None, scenario=None, session=None, run=True, **config):
            bench = await stack.enter_async_context(workbench(tmp_path / "sessions.db", script, scenario))
            config = Config(**{"model": "script", "helper": "human", "awareness": False} | config)
            log = await bench.create(*bench.catalog.task("ferry/skarra"), config, session)
            opened = Session(bench, log.state.id)
            return await opened.run() if run else opened

        yield start
