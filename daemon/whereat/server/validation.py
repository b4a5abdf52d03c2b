"""Turns a message's map of parameters into a typed request, or says what is wrong with it.

A request's dataclass states its limits as plain metadata. Here they become the constraints of a msgspec
struct with the same fields, and msgspec does all the checking. What is left is to word its complaint for the
caller.
"""

import base64
import dataclasses
import functools
import os
import typing
from typing import Annotated, Any, NamedTuple, TypeVar

import msgspec

from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.base import MAX_PATH_LENGTH, Metadata
from whereat.settings import describe

RequestT = TypeVar("RequestT")

_NO_NUL = r"\A[^\x00]*\Z"
_REFUSALS = (msgspec.ValidationError, UnicodeError, RecursionError)


class Parameter(NamedTuple):
    attribute: str  # Its name in Python, where `in` is `in_`.
    annotation: Any
    default: object  # `dataclasses.MISSING` if it is required.
    metadata: Metadata


@functools.cache
def parameters(request: type) -> dict[str, Parameter]:
    """A request's parameters, by their names on the wire."""
    hints = typing.get_type_hints(request)
    return {
        field.name.rstrip("_"): Parameter(
            field.name, hints[field.name], field.default, typing.cast(Metadata, field.metadata)
        )
        for field in dataclasses.fields(request)
    }


def parse(request: type[RequestT], params: object) -> RequestT:
    """A parameter that is nil has its default."""
    kind = typing.cast(type, request)
    declared = parameters(kind)
    if not isinstance(params, dict):
        raise WhereatError("bad_request", "The parameters are not a map.", "Send `[0, id, method, [{…}]]`.")
    # A later client may tell `hello` more, and must still learn this daemon's version.
    if not declared:
        return request()
    given = {name: _decoded(declared.get(name), value) for name, value in params.items() if value is not None}
    if "path_bytes" in given and "path" in declared:
        given["path"] = _path_from_bytes(given.pop("path_bytes"))
    try:
        checked = msgspec.convert(given, _struct_for(kind))
    except _REFUSALS as error:
        raise _refusal(declared, given) from error
    return request(**msgspec.structs.asdict(checked))


def _decoded(parameter: Parameter | None, value: object) -> object:
    """A path or a revision keeps bytes that are not UTF-8. In any other text each becomes a `?`."""
    if parameter and "holds" in parameter.metadata:
        return os.fsdecode(value) if isinstance(value, bytes) else value
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def _path_from_bytes(value: object) -> object:
    try:
        exact = base64.b64decode(value, validate=True) if isinstance(value, str) else value
    except ValueError as error:
        hint = "Send it as a hit gave it."
        raise WhereatError("bad_request", "`path_bytes` is not base64.", hint) from error
    return os.fsdecode(exact) if isinstance(exact, bytes) else exact


@functools.cache
def _struct_for(request: type) -> type[msgspec.Struct]:
    fields = []
    for name, parameter in parameters(request).items():
        default = msgspec.NODEFAULT if parameter.default is dataclasses.MISSING else parameter.default
        fields.append(
            (parameter.attribute, _constrained(parameter), msgspec.field(default=default, name=name))
        )
    return msgspec.defstruct(request.__name__, fields, kw_only=True, forbid_unknown_fields=True)


def _constrained(parameter: Parameter) -> Any:
    """The parameter's type with its limits. None needs no place in it, as no nil reaches msgspec."""
    metadata, is_list = parameter.metadata, typing.get_origin(parameter.annotation) is tuple
    if "range" in metadata:
        least, greatest = metadata["range"]
        return Annotated[int, msgspec.Meta(ge=least, le=greatest)]
    if "holds" in metadata:
        name = Annotated[str, msgspec.Meta(max_length=_longest(metadata), pattern=_NO_NUL)]
        return tuple[name, ...] if is_list else name
    if "longest" in metadata:
        return Annotated[
            parameter.annotation if is_list else str, msgspec.Meta(max_length=_longest(metadata))
        ]
    return parameter.annotation


def _longest(metadata: Metadata) -> int:
    return metadata.get("longest", MAX_PATH_LENGTH)


def _refusal(declared: dict[str, Parameter], given: dict[Any, Any]) -> WhereatError:
    """Finds the parameter that msgspec refused, which not every error of its own names."""
    for name, value in given.items():
        if name not in declared:
            allowed = f"This method takes: {', '.join(declared)}."
            return WhereatError("bad_request", f"There is no parameter `{str(name)[:100]}`.", allowed)
        try:
            msgspec.convert(value, _constrained(declared[name]))
        except _REFUSALS as error:
            return _bad_value(name, declared[name], value, str(error))
    name = next(n for n, each in declared.items() if each.default is dataclasses.MISSING and n not in given)
    return WhereatError("bad_request", f"`{name}` is missing.", _takes(declared[name]))


def _bad_value(name: str, parameter: Parameter, value: Any, complaint: str) -> WhereatError:
    metadata = parameter.metadata
    if complaint.startswith(("Expected `int` <=", "Expected `int` >=")):
        code = "too_large" if "<=" in complaint else "bad_request"
        return WhereatError(
            code, f"`{name}` is {value}.", "It goes from {} to {}.".format(*metadata["range"])
        )
    if complaint.startswith("Expected `array` of length"):
        return WhereatError(
            "too_large", f"`{name}` has {len(value)} items.", f"Keep it to {_longest(metadata)}."
        )
    if complaint.startswith("Expected `str` of length"):
        texts = [value] if isinstance(value, str) else [item for item in value if isinstance(item, str)]
        hint = f"Keep it to {_longest(metadata)} characters. {metadata.get('remedy', '')}".rstrip()
        return WhereatError("too_large", f"`{name}` is too long, at {max(map(len, texts))} characters.", hint)
    if complaint.startswith("Expected `str` matching"):
        return WhereatError("bad_request", f"`{name}` holds a NUL.", "No path or revision does.")
    return WhereatError("bad_request", f"Bad value for `{name}`: {complaint[:200]}.", _takes(parameter))


def _takes(parameter: Parameter) -> str:
    return f"It takes {describe(parameter.annotation)}."
