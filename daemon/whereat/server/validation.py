"""Turns a message's map of parameters into a typed request, or says what is wrong with it."""

import base64
import dataclasses
import functools
import os
import typing
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

import msgspec

from whereat.protocol.errors import WhereatError
from whereat.settings import describe

R = TypeVar("R")

# These may hold bytes that are not UTF-8.
_PATHS = frozenset({"root", "path", "target", "branch", "base", "head", "file", "within"})
_LONGEST_PATH = 4096


class _Field(NamedTuple):
    name: str
    annotation: Any
    required: bool
    limits: Mapping[str, Any]


@functools.cache
def _fields(kind: type) -> dict[str, _Field]:
    hints = typing.get_type_hints(kind)
    return {
        f.name.rstrip("_"): _Field(f.name, hints[f.name], f.default is f.default_factory, f.metadata)
        for f in dataclasses.fields(kind)
    }


def parse(kind: type[R], params: object) -> R:
    """A parameter that is nil has its default."""
    fields = _fields(typing.cast(type, kind))
    if not isinstance(params, dict):
        raise WhereatError("bad_request", "The parameters are not a map.", "Send `[0, id, method, [{…}]]`.")
    if params.get("path_bytes") is not None and "path" in fields:
        params = {**params, "path": _path_bytes(params["path_bytes"]), "path_bytes": None}
    # A later client may tell `hello` more, and must still learn this daemon's version.
    if not fields:
        return kind()
    values = {}
    for key, value in params.items():
        if value is None:
            continue
        if key not in fields:
            allowed = f"This method takes: {', '.join(fields)}."
            raise WhereatError("bad_request", f"There is no parameter `{str(key)[:100]}`.", allowed)
        values[fields[key].name] = _value(key, fields[key], value)
    for key, field in fields.items():
        if field.required and field.name not in values:
            raise WhereatError(
                "bad_request", f"`{key}` is missing.", f"It takes {describe(field.annotation)}."
            )
    return kind(**values)


def _path_bytes(value: object) -> object:
    try:
        return base64.b64decode(value, validate=True) if isinstance(value, str) else value
    except ValueError as error:
        raise WhereatError(
            "bad_request", "`path_bytes` is not base64.", "Send it as a hit gave it."
        ) from error


def _value(key: str, field: _Field, value: object) -> object:
    if key in _PATHS and isinstance(value, bytes):
        value = os.fsdecode(value)
    elif key not in _PATHS and isinstance(value, str):
        value = value.encode(errors="replace").decode()
    try:
        converted = msgspec.convert(value, field.annotation)
    except (msgspec.ValidationError, UnicodeError, RecursionError) as error:
        raise WhereatError(
            "bad_request",
            f"Bad value for `{key}`: {str(error)[:200]}.",
            f"It takes {describe(field.annotation)}.",
        ) from error
    if bounds := field.limits.get("range"):
        if not bounds[0] <= converted <= bounds[1]:
            code = "too_large" if converted > bounds[1] else "bad_request"
            raise WhereatError(code, f"`{key}` is {converted}.", f"It goes from {bounds[0]} to {bounds[1]}.")
    elif longest := field.limits.get("longest", _LONGEST_PATH if key in _PATHS else 0):
        for text in converted if key == "within" else [converted]:
            _check_text(key, text, longest, field.limits.get("remedy", ""))
    return converted


def _check_text(key: str, text: str, longest: int, remedy: str) -> None:
    if len(text) > longest:
        message = f"`{key}` is too long, at {len(text)} characters."
        raise WhereatError("too_large", message, f"Keep it to {longest} characters. {remedy}".rstrip())
    if key in _PATHS and "\0" in text:
        raise WhereatError("bad_request", f"`{key}` holds a NUL.", "No path or revision does.")
