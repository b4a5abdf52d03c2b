"""A tool's parameters, read from its signature: their JSON Schema, and what a value that is sent means.

In `Annotated`, a string is the description that the agent reads, and a `range` bounds a number. The SDK would
do this with pydantic, which takes too long to import, writes twice the tokens, and forgives nothing.
"""

import contextlib
import inspect
import json
import re
from collections.abc import Callable
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from whereat.protocol.errors import WhereatError

REQUIRED = inspect.Parameter.empty

_JSON_TYPES = {str: "string", int: "integer", bool: "boolean"}
_KINDS_IN_WORDS = {str: "a string", int: "a whole number", bool: "true or false", list: "strings"}
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_NUMBER = re.compile(r"[+-]?\d{1,18}(?:\.0*)?")
# What agents write for a choice, and the choice that it means where a parameter has that one.
_CHOICES_MEANT = {
    "content": "lines",
    "files_with_matches": "files",
    "counts": "count",
    "doc": "docs",
    "documentation": "docs",
    "source": "code",
    "true": "include",
    "false": "exclude",
    "incoming": "in",
    "outgoing": "out",
    "dependents": "importers",
    "hotspots": "hot_spots",
}


class Parameter(NamedTuple):
    kind: type  # str, int, bool, or list for one string or several.
    default: object = None
    about: str = ""
    choices: tuple[str, ...] = ()
    bounds: range = range(10**9 + 1)

    def schema(self) -> dict[str, object]:
        text = {"type": "string"}
        schema: dict[str, object] = (
            {"anyOf": [text, {"type": "array", "items": text}]}
            if self.kind is list
            else {"type": _JSON_TYPES[self.kind]}
        )
        # False and nothing go without saying.
        default = None if self.default is REQUIRED else self.default
        extras = {"enum": list(self.choices), "default": default, "description": self.about}
        return schema | {key: value for key, value in extras.items() if value}

    def read(self, name: str, value: object) -> Any:
        """The value that was meant. A number may still be out of bounds."""
        if self.kind is list:
            return _strings(name, value)
        if isinstance(value, list) and len(value) == 1:
            [value] = value
        word = str(value).strip().lower()
        if self.choices:
            return self._choice(name, word.replace("-", "_").replace(" ", "_"))
        if self.kind is bool and word in _TRUTHS:
            return _TRUTHS[word]
        if self.kind is int and _NUMBER.fullmatch(word):
            return int(word.partition(".")[0])
        if self.kind is str and type(value) in (str, int, float):
            return str(value)
        raise _misfit(name, _KINDS_IN_WORDS[self.kind], value)

    def _choice(self, name: str, word: str) -> str:
        for meant in (word, _CHOICES_MEANT.get(word)):
            if meant in self.choices:
                return meant
        *others, last = map(repr, self.choices)
        raise _misfit(name, f"{', '.join(others)} or {last}", word)


def of_function(function: Callable[..., object]) -> dict[str, Parameter]:
    """All its parameters but the first."""
    _, *parameters = inspect.signature(function).parameters.values()
    return {each.name: _declared(each.annotation, each.default) for each in parameters}


def _declared(annotation: Any, default: object) -> Parameter:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        extras: dict[str, Any] = {"about" if isinstance(each, str) else "bounds": each for each in parts[1:]}
        return _declared(parts[0], default)._replace(**extras)
    if origin in (Union, UnionType):
        [kind] = (each for each in parts if each is not NoneType)
        return _declared(kind, default)
    if origin is Literal:
        return Parameter(str, default, choices=parts)
    return Parameter(origin or annotation, default)


def _strings(name: str, value: object) -> list[str]:
    """Some models send a list as its JSON text."""
    if isinstance(value, str) and value.startswith('["'):
        with contextlib.suppress(ValueError, RecursionError):
            value = json.loads(value)
    values: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(each, str) for each in values):
        raise _misfit(name, "a string or a list of strings", value)
    return [each for each in values if each.strip()]


def _misfit(name: str, wanted: str, value: object) -> WhereatError:
    sent = json.dumps(value, ensure_ascii=False)[:80]
    return WhereatError("bad_request", f"`{name}` must be {wanted}, not {sent}.")
