"""The options that choose among stored sessions."""

from typing import Annotated

import typer

from aah_app.cli.options import filter_pair, words

Settings = Annotated[list[str] | None, typer.Option("--setting", metavar="A,B", help="Only these settings.")]
Noise = Annotated[list[str] | None, typer.Option("--noise", metavar="A,B", help="Only these noise levels.")]
Origins = Annotated[
    list[str] | None, typer.Option("--origin", metavar="A,B", help="Only sessions of these origins, or 'all'.")
]
Sessions = Annotated[list[str] | None, typer.Option("--session", metavar="ID", help="Only this session. Repeatable.")]
Where = Annotated[
    list[str] | None,
    typer.Option("--where", metavar="KEY=VALUE", help="A filter of the replay page, such as outcome=fail. Repeatable."),
]


def filter_of(
    setting: list[str] | None,
    noise: list[str] | None,
    origin: list[str] | None,
    sessions: list[str] | None,
    where: list[str] | None,
    usual_origins: list[tuple[str, str]],
) -> list[tuple[str, str]]:

    from aah_app.core.events import OWN_ORIGINS
    from aah_app.core.scenario import NOISE_LEVELS, SETTINGS
    from aah_app.seams import DATASETS

    pairs = [("id", session) for session in sessions or ()]
    options = (
        ("setting", setting, SETTINGS),
        ("noise", noise, NOISE_LEVELS),
        ("origin", origin, [*OWN_ORIGINS, *DATASETS]),
    )
    for key, texts, allowed in options:
        pairs += [(key, word) for word in words(f"--{key}", ",".join(texts), allowed)] if texts else []
    pairs += map(filter_pair, where or ())
    return pairs if any(key in ("id", "origin") for key, _ in pairs) else pairs + usual_origins
