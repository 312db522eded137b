import asyncio
from contextlib import aclosing, closing

import pytest

from aah_app.core.errors import Refused
from aah_app.store.sessions import Store
from aah_app.store.writer import Writer


async def test_writes_that_come_a_moment_apart_share_a_commit_and_a_refused_one_is_undone_alone(tmp_path):
    with closing(Store(tmp_path / "s.db")) as store, closing(Store(tmp_path / "s.db")) as outside:
        on_disk_meanwhile = []

        def refused():
            store.set_meta("second", "2")
            raise Refused("No.")

        def last():
            on_disk_meanwhile.append(outside.meta("first"))
            store.set_meta("third", "3")

        async with aclosing(Writer(store)) as writer:
            submitted = []
            for write in (lambda: store.set_meta("first", "1"), refused, last):
                submitted.append(writer.submit(write))
                await asyncio.sleep(0)
                await asyncio.sleep(0)
            await submitted[0]
            assert submitted[2].done()
            with pytest.raises(Refused):
                await submitted[1]
        assert on_disk_meanwhile == [None]
        assert [outside.meta(key) for key in ("first", "second", "third")] == ["1", None, "3"]
