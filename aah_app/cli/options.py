"""Options that several commands share."""

from collections.abc import Callable
from contextlib import closing
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

import typer

from aah_app.batch.options import OPTIONS, TYPES, flag_name, takes_names

if TYPE_CHECKING:
    from aah_app.store.sessions import Store

Command = TypeVar("Command", bound=Callable[..., None])


def flag(name: str) -> Any:
    """The flag for one of a run's options."""
    option, spelled = OPTIONS[name], flag_name(name)
    return typer.Option(
        f"{spelled}/--no-{spelled[2:]}" if option.negatable else spelled,
        metavar=f"{option.metavar},..." if takes_names(name) else option.metavar,
        help=option.help,
        min=option.least,
        max=option.most,
    )


Db = Annotated[Path | None, flag("db")]
Concurrency = Annotated[int | None, flag("concurrency")]
DryRun = Annotated[bool, flag("dry_run")]
Judge = Annotated[str | None, flag("judge")]
Player = Annotated[str | None, flag("player")]
Asking = Annotated[Literal["text", "tool"] | None, flag("asking")]
Classifier = Annotated[str | None, flag("classifier")]
WithGuard = Annotated[bool, flag("guard")]
Suite = Annotated[str | None, flag("suite")]
AllowHttp = Annotated[bool, flag("allow_http")]
MaxTokens = Annotated[int | None, flag("max_tokens")]
Scenarios = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[PATH]...", help="Scenario files or folders. By default, the bundled ones."),
]
Format = Annotated[Literal["text", "json"], typer.Option("--format", help="How the result is printed.")]


def with_run_options(command: Command) -> Command:
    """Gives the command a flag for each of a run's options, which it takes as `**options`."""
    return with_parameters(command, [*map(_parameter, OPTIONS), *named_parameters(command)])


def named_parameters(function: Callable[..., Any]) -> list[Parameter]:
    return [each for each in signature(function).parameters.values() if each.kind != Parameter.VAR_KEYWORD]


def with_parameters(command: Command, parameters: list[Parameter]) -> Command:
    """Typer makes the command's flags from these, in place of its own."""
    keywords = [each.replace(kind=Parameter.KEYWORD_ONLY) for each in parameters]
    command.__signature__ = Signature(keywords)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in keywords}
    return command


def _parameter(name: str) -> Parameter:
    kind = list[str] | None if takes_names(name) else Path | None if name == "db" else TYPES[name]
    default = Parameter.empty if name == "model" else OPTIONS[name].default
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, flag(name)])


def opened(db: Path | None, *, create: bool = False) -> "closing[Store]":
    """What `--db` names, for a `with` block."""
    from aah_app.store.sessions import Store

    return closing(Store(db, create=create))
