"""Validators for each dialect of JSON Schema, mended where Python's arithmetic and patterns depart from the spec."""

import json
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

import regex
from jsonschema import Draft4Validator, Draft7Validator, Draft202012Validator, FormatChecker, validators
from jsonschema.exceptions import ValidationError
from referencing import Registry

from aah_app.core.scenario import Json

_NO_REMOTE_REFERENCES: Registry = Registry()
_FORMATS = FormatChecker(())
_FORMATS.checks("regex", regex.error)(lambda pattern: not isinstance(pattern, str) or bool(regex.compile(pattern)))


def errors_in(arguments: Json, schema: Json) -> Iterator[ValidationError]:
    return _validator(json.dumps(schema, default=str)).iter_errors(arguments)


@lru_cache(maxsize=256)
def _validator(written: str) -> Any:
    schema = json.loads(written)
    # A reference back to a root that names its dialect would bring the unmended validator back.
    bare = {key: value for key, value in schema.items() if key != "$schema"}
    return _mended(_dialect(schema))(bare, registry=_NO_REMOTE_REFERENCES)


def check_schema(schema: Json) -> None:
    """Raises SchemaError."""
    _dialect(schema).check_schema(schema, format_checker=_FORMATS)


def _dialect(schema: Json) -> Any:
    """The one that it declares; or else the newest in which its keywords have a meaning."""
    if isinstance(declared := schema.get("$schema"), str):
        for address in (declared, declared.replace("https:", "http:"), declared.replace("http:", "https:")):
            if found := validators.validator_for({"$schema": address}, default=None):  # type: ignore[arg-type]
                return found
    keywords = list(_keywords(schema))
    if any(key in ("exclusiveMinimum", "exclusiveMaximum") and isinstance(value, bool) for key, value in keywords):
        return Draft4Validator
    has_tuple = any(key == "items" and isinstance(value, list) for key, value in keywords)
    return Draft7Validator if has_tuple or "dependencies" in schema else Draft202012Validator


def _keywords(part: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(part, list):
        for item in part:
            yield from _keywords(item)
    elif isinstance(part, dict):
        for key, value in part.items():
            yield key, value
            if key in ("properties", "$defs", "definitions") and isinstance(value, dict):
                yield from _keywords(list(value.values()))
            elif key not in ("default", "const", "enum", "examples", "example"):
                yield from _keywords(value)


@cache
def _mended(dialect: Any) -> Any:
    return validators.extend(dialect, {"multipleOf": _multiple_of, "pattern": _pattern})


def _multiple_of(validator: Any, step: float, value: Any, _: Json) -> Iterator[ValidationError]:
    """JSON's numbers are decimal: 19.99 is a multiple of 0.01."""
    if validator.is_type(value, "number") and Fraction(str(value)) % Fraction(str(step)):
        yield ValidationError(f"{value!r} is not a multiple of {step}")


def _pattern(validator: Any, pattern: str, value: Any, _: Json) -> Iterator[ValidationError]:
    r"""Patterns are JavaScript's, whose `\p{L}` and `(?<name>...)` the module `re` lacks."""
    if validator.is_type(value, "string") and not regex.search(pattern, value):
        yield ValidationError(f"{value!r} does not match {pattern!r}")
