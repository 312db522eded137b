"""Run commands by turns, a second at a time, so that a change in the machine's speed meets them all alike."""

import asyncio
import os
import signal
from contextlib import suppress

TURN_SECONDS = 1


async def in_turns(place, commands, progress):
    """What each command used. Only one runs at any moment: the one whose `progress(name)` is least."""
    waiting, used = {}, {}
    try:
        for number, (name, command) in enumerate(commands.items()):
            waiting[name] = await place.metered(command, f"contender-{number}", start_new_session=True)
            _signal(waiting[name].process, signal.SIGSTOP)
        while waiting:
            name = min(waiting, key=progress)
            process = waiting[name].process
            _signal(process, signal.SIGCONT)
            with suppress(TimeoutError):
                await asyncio.wait_for(process.wait(), TURN_SECONDS)
            if process.returncode is None:
                _signal(process, signal.SIGSTOP)
            else:
                used[name] = await waiting.pop(name).used()
    finally:
        for each in waiting.values():
            _signal(each.process, signal.SIGKILL)
    return used


def _signal(process, number):
    with suppress(ProcessLookupError):  # it may have ended just as its turn did
        os.killpg(process.pid, number)
