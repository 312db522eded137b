"""What several commands print."""

import sys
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
    """A bar on a terminal, and lines elsewhere. Ctrl-C ends the command."""
    from aah_app.batch.progress import progress_display

    try:
        with progress_display(label, as_bar=sys.stderr.isatty()) as update:
            yield update
    except KeyboardInterrupt:
        say(f"Interrupted. {after_interrupt}", err=True)
        raise typer.Exit(INTERRUPTED) from None
