"""Options that several commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import typer

from aah_app.core.errors import AahError
from aah_app.core.message_parts import did_you_mean

Word = TypeVar("Word", bound=str)

Db = Annotated[
    Path | None,
    typer.Option("--db", metavar="FILE", help="The session database. By default, the one in your data folder."),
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
AllowHttp = Annotated[bool, typer.Option("--allow-http", help="Call the real web APIs behind played tools.")]
MaxTokens = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Start no session after this command has used N tokens.")
]


class WrongOption(AahError):
    """Exits with 2, like the options that Typer refuses, so a script can tell it from a failure worth retrying."""


def check_asking(asking: str | None, classifier: str | None) -> None:
    if asking == "tool" and classifier:
        raise WrongOption("--classifier has nothing to decide with --asking tool. Leave one of them out.")


def listed(values: Sequence[str] | None) -> list[str]:
    """`--model A,B` and `--model A --model B` say the same."""
    return list(dict.fromkeys(part.strip() for value in values or [] for part in value.split(",") if part.strip()))


def filter_pair(text: str) -> tuple[str, str]:
    """Read one `--where`."""
    key, equals, value = text.partition("=")
    if not equals:
        raise WrongOption(f"--where: '{text}' must have the form KEY=VALUE, such as outcome=fail.")
    return key.strip(), value.strip()


def words(option: str, text: str, allowed: Sequence[Word]) -> list[Word]:
    """Read `A,B`, or `all`, as words out of `allowed`."""
    typed = [word.strip().lower() for word in text.split(",") if word.strip()]
    if typed == ["all"]:
        return list(allowed)
    known = {str(word): word for word in allowed}
    for word in typed or [""]:
        if word not in known:
            raise WrongOption(f"{option}: '{word}' is not one of {', '.join(allowed)}.{did_you_mean(word, known)}")
    return [known[word] for word in dict.fromkeys(typed)]
