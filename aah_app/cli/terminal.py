"""What several commands print. Rich loads only when a bar is drawn."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import typer

from aah_app.core.message_parts import printable

INTERRUPTED = 130
"""The exit status after Ctrl-C."""


def say(*lines: str, err: bool = False) -> None:
    """Text from a model, a tool or a file must not steer the terminal."""
    for line in lines:
        typer.echo(printable(line, keep="\n\t"), err=err)


@contextmanager
def progress(label: str, after_interrupt: str) -> Iterator[Callable[..., None]]:
    """Gives `update(done, total, note="")`: a bar on a terminal, and a line for each tenth elsewhere."""
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True)
    columns = (bars.MofNCompleteColumn(), bars.TimeRemainingColumn(), bars.TextColumn("{task.fields[note]}"))
    bar = bars.Progress(label, bars.BarColumn(), *columns, console=console, speed_estimate_period=600)
    tenths = 0

    def update(done: int, total: int, note: str = "") -> None:
        nonlocal tenths
        if console.is_terminal:
            if not bar.task_ids:
                bar.start()
                bar.add_task(label, total=total, completed=done, note=note)
            bar.update(bar.task_ids[0], completed=done, note=note)
        elif total and 10 * done // total > tenths:
            tenths = 10 * done // total
            say(f"{label}: {done}/{total} {note}".strip(), err=True)

    try:
        yield update
    except KeyboardInterrupt:
        say(f"Interrupted. {after_interrupt}", err=True)
        raise typer.Exit(INTERRUPTED) from None
    finally:
        if bar.task_ids:
            bar.stop()
