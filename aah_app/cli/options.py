"""Options that several commands share."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from aah_app.store.sessions import Store

Db = Annotated[
    Path | None,
    typer.Option("--db", metavar="FILE", help="The session database. By default, the one in your data folder."),
]
Scenarios = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[PATH]...", help="Scenario files or folders. By default, the bundled ones."),
]
Concurrency = Annotated[
    int | None,
    typer.Option(min=1, max=1000, metavar="N", help="Sessions at a time. By default 8, or 1 with a local model."),
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Count sessions and model calls, and run nothing.")]
Format = Annotated[Literal["text", "json"], typer.Option("--format", help="How the result is printed.")]
Judge = Annotated[str | None, typer.Option(metavar="SPEC", help="Grades tasks that have no checks.")]
Player = Annotated[
    str | None, typer.Option(metavar="SPEC", help="Supplies the results of played tools. By default, the agent.")
]
Asking = Annotated[
    Literal["text", "tool"] | None,
    typer.Option(
        help="text (default): a question in plain text goes to the helper too. "
        "tool: only a call of ask_human does, as in the paper's code."
    ),
]
Classifier = Annotated[
    str | None, typer.Option(metavar="SPEC", help="Tells a question in plain text from an answer. By default, rules.")
]
WithGuard = Annotated[bool, typer.Option(help="Give the agent the grounding guard.")]
Suite = Annotated[str | None, typer.Option(metavar="NAME", help="A bundled suite in place of the default tasks: hard.")]
AllowHttp = Annotated[bool, typer.Option("--allow-http", help="Call the real web APIs behind played tools.")]
MaxTokens = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Start no session after this command has used N tokens.")
]


def opened(db: Path | None, *, create: bool = False) -> "closing[Store]":
    """What `--db` names, for a `with` block."""
    from aah_app.store.sessions import Store

    return closing(Store(db, create=create))
