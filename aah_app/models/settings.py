"""The user's `aah.toml` and `.env`."""

import hashlib
import io
import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from dotenv import dotenv_values
from pydantic import Field, JsonValue, ValidationError, field_validator

from aah_app.core.config import HUMAN_AGENT
from aah_app.core.errors import AahError
from aah_app.core.message_parts import did_you_mean
from aah_app.core.prompts import DEFAULT_PROMPTS
from aah_app.core.scenario import Record
from aah_app.models.base import ModelError
from aah_app.models.specs import HOSTED, check_url, parse_spec
from aah_app.paths import data_dir
from aah_app.reading.text import read_text
from aah_app.reading.toml_values import read_toml

CONFIG_NAME = "aah.toml"
CONFIG_FORMAT = 2
_RESERVED_NAMES = ("none", "scripted", "reference", HUMAN_AGENT)
_NOT_SAMPLING = ("model", "messages", "input", "instructions", "system", "tools", "stream", "store")
_SECRET_NAMES = ("key", "api_key", "token", "authorization", "extra_headers", "headers")


PerMillion = Annotated[float, Field(ge=0, le=1e6, allow_inf_nan=False)]


class Price(Record):
    """Dollars for a million tokens. The cache's are by default those of other input."""

    input: PerMillion
    output: PerMillion
    cached: PerMillion | None = None
    cache_write: PerMillion | None = None

    def of(self, read: int, cached: int, cache_write: int, written: int) -> float:
        """`read` includes the tokens that came from the cache or went into it."""
        total = max(0, read - cached - cache_write) * self.input + written * self.output
        total += cached * (self.input if self.cached is None else self.cached)
        return (total + cache_write * (self.input if self.cache_write is None else self.cache_write)) / 1e6


class JudgeSettings(Record):
    rubric: str = ""
    """When work passes and when it fails, in place of AAH's own words for that."""


def rubric_version(rubric: str) -> str:
    """Empty for AAH's own."""
    return hashlib.sha256(rubric.strip().encode()).hexdigest()[:8] if rubric.strip() else ""


class ModelEntry(Record):
    spec: str | None = None
    """By default the entry's name, which is then a spec itself."""
    url: str | None = None
    """Another address for an `openai:` or `anthropic:` model, such as a gateway."""
    key_variable: str | None = None
    sampling: dict[str, JsonValue] = {}
    prompts: dict[str, str] = {}
    """Outrank the file's `[prompts]` when this model is the agent."""
    price: Price | None = None
    timeout: float = Field(120, gt=0, allow_inf_nan=False)
    """Seconds for one attempt or, in a stream, until the model next writes."""
    retries: int = Field(5, ge=0)
    max_wait: float = Field(90, ge=0, allow_inf_nan=False)
    """The longest Retry-After that is waited for."""

    @field_validator("key_variable")
    @classmethod
    def _is_a_name(cls, name: str) -> str:
        if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", name):
            raise ValueError("give the name of an environment variable, in capitals, and never the key itself")
        return name


class Settings(Record):
    format: Literal[1, 2] = 2
    default: str | None = None
    prompts: dict[str, str] = {}
    judge: JudgeSettings = JudgeSettings()
    models: dict[str, ModelEntry] = {}


def _folders() -> list[Path]:
    chosen = os.environ.get("AAH_CONFIG")
    if chosen == "none":
        return []
    return [Path(chosen).parent] if chosen else [Path.cwd(), data_dir()]


def config_file() -> Path | None:
    """`AAH_CONFIG`, else `aah.toml` in the working folder, else in the data folder."""
    if (chosen := os.environ.get("AAH_CONFIG")) and chosen != "none":
        if not Path(chosen).is_file():
            raise AahError(f"AAH_CONFIG names {chosen}, which is not a file.")
        return Path(chosen)
    return next((folder / CONFIG_NAME for folder in _folders() if (folder / CONFIG_NAME).is_file()), None)


def env_files() -> list[Path]:
    return [folder / ".env" for folder in dict.fromkeys(_folders()) if (folder / ".env").is_file()]


class Environment:
    """Copies `.env` files into the environment, where tools find their secrets too. Real variables win."""

    def __init__(self) -> None:
        self.loaded: dict[str, str] = {}

    def load(self) -> None:
        values: dict[str, str | None] = {}
        for path in reversed(env_files()):
            values |= dotenv_values(stream=io.StringIO(read_text(path)), interpolate=False)
        for name, value in values.items():
            if value and (os.environ.get(name) or None) in (None, self.loaded.get(name)):
                os.environ[name] = self.loaded[name] = value

    def get(self, name: str) -> str:
        """Reads the files again, so that a key added or corrected there works without a restart."""
        self.load()
        return os.environ.get(name, "").strip()


def load_settings(path: Path | None) -> Settings:
    """Raises AahError with every mistake in the file."""
    if path is None:
        return Settings()
    data = read_toml(path)
    if isinstance(data.get("format"), int) and data["format"] > CONFIG_FORMAT:
        raise AahError(f"{path} has format {data['format']}, and this AAH reads format {CONFIG_FORMAT}. Upgrade AAH.")
    try:
        settings = Settings.model_validate(data)
        mistakes = _mistakes(settings)
    except ValidationError as error:
        mistakes = [_describe(detail) for detail in error.errors()]
    if mistakes:
        raise AahError("\n".join(f"{path}: {mistake}" for mistake in mistakes))
    return settings


def _describe(detail: Any) -> str:
    """Never repeats the value, which could be a key."""
    place = ".".join(str(part) for part in detail["loc"])
    if detail["type"] != "extra_forbidden":
        return f"{place}: {detail['msg'].removeprefix('Value error, ')}."
    tables: list[type[Record]] = [Settings, JudgeSettings, ModelEntry, Price]  # by their depth in the file
    fields = tables[len(detail["loc"]) - 1].model_fields
    return f"{place}: {_unknown(detail['loc'][-1], list(fields))}"


def _unknown(word: str, known: list[str]) -> str:
    if word in _SECRET_NAMES:
        return "keys do not belong in this file. Put the key in .env, and its variable's name in key_variable."
    return f"unknown name; use one of {', '.join(known)}.{did_you_mean(word, known)}"


def _prompt_mistakes(prompts: dict[str, str]) -> list[str]:
    return [
        f"prompts.{name}: {_unknown(name, list(DEFAULT_PROMPTS))}" for name in prompts if name not in DEFAULT_PROMPTS
    ]


def _mistakes(settings: Settings) -> list[str]:
    found = _prompt_mistakes(settings.prompts)
    for name, entry in settings.models.items():
        place = "models" if "://" in name else f"models.{name}"
        found += [
            f"{place}: {mistake}" for mistake in (*_entry_mistakes(name, entry), *_prompt_mistakes(entry.prompts))
        ]
    if settings.default is not None and settings.default not in settings.models:
        try:
            parse_spec(settings.default, tuple(settings.models))
        except ModelError as error:
            found.append(f"default: {error}")
    return found


def _entry_mistakes(name: str, entry: ModelEntry) -> list[str]:
    if name in _RESERVED_NAMES:
        return ["this name has another meaning; choose a different one."]
    if entry.spec and (":" in name or "," in name or name == "local"):
        return ["an entry with a spec needs a plain name of its own, without ':' or ','."]
    try:
        kind = parse_spec(entry.spec or name).kind
        if entry.url:
            check_url(entry.url)
    except ModelError as error:
        return [str(error)]
    if kind == "reference":  # reports know the scripted agent by its name
        return ["the scripted agent takes no other name and no settings. Use it as 'reference'."]
    unused = set() if kind in HOSTED else {"url", "key_variable"}
    unused |= {"url"} if kind == "compatible" else set()
    unused |= {"timeout", "retries", "max_wait"} if kind in ("local", "tuned") else set()
    found = [f"{field} has no effect on a {kind} model." for field in sorted(unused & entry.model_fields_set)]
    found += [f"sampling.{key} is set by AAH itself." for key in entry.sampling if key in _NOT_SAMPLING]
    return found + [f"sampling.{key}: {_unknown(key, [])}" for key in entry.sampling if key in _SECRET_NAMES]
