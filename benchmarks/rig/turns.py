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
            os.killpg(waiting[name].process.pid, signal.SIGSTOP)
        while waiting:
            name = min(waiting, key=progress)
            process = waiting[name].process
            os.killpg(process.pid, signal.SIGCONT)
            with suppress(TimeoutError):
                await asyncio.wait_for(process.wait(), TURN_SECONDS)
            if process.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGSTOP)
            else:
                used[name] = await waiting.pop(name).used()
    finally:
        for each in waiting.values():
            with suppress(ProcessLookupError):
                os.killpg(each.process.pid, signal.SIGKILL)
    return used
