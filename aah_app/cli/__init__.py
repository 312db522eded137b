"""The `aah` command. Each command imports what it needs when it runs, so `--help` stays quick."""

import importlib
import os
import sys
from typing import Annotated

import typer

from aah_app.core.collector import collect_less_often
from aah_app.core.errors import AahError, WrongOption
from aah_app.core.message_parts import printable

# Each of these modules has a Typer `app`, whose commands and groups join the top level.
COMMAND_MODULES = (
    "serve",
    "workshop",
    "tasks",
    "check",
    "run",
    "report",
    "recordings",
    "traces",
    "rerun",
    "datasets",
    "rotbench",
    "study",
    "draft",
    "tune",
    "doctor",
    "local",
    "database",
)


def _options(
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
    encoding: Annotated[str, typer.Option(metavar="NAME", help="Of files that are not Unicode, such as cp1252.")] = "",
) -> None:
    if encoding:
        os.environ["AAH_ENCODING"] = encoding
    if version:
        from importlib import metadata

        typer.echo(f"aah {metadata.version('aah')}")
        raise typer.Exit


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Study how tool-using language models fail and how people rescue them.",
        callback=_options,
        invoke_without_command=True,
        subcommand_metavar="COMMAND [ARGS]...",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name in COMMAND_MODULES:
        app.add_typer(importlib.import_module(f"aah_app.cli.{name}").app)
    return app


def main() -> None:
    collect_less_often()
    for stream in (sys.stdout, sys.stderr):
        # A model's text may hold characters that the terminal's encoding lacks.
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        build_app()(prog_name="aah")
    except AahError as error:
        print(printable(f"Error: {error}", keep="\n"), file=sys.stderr)
        sys.exit(2 if isinstance(error, WrongOption) else 1)
    except OSError as error:
        sys.exit(f"Error: {error.filename}: {error.strerror}" if error.filename else f"Error: {error}")
