"""Whether a value can be passed where a type is wanted, as far as that can be told without the libraries."""

from enum import IntEnum

from whereat.graph.names import generics, members, modules, signatures
from whereat.graph.names.model import (
    ARRAY,
    TOP,
    UNKNOWN,
    External,
    Function,
    Module,
    Parts,
    TypeVariable,
    Value,
    Values,
    type_of,
)
from whereat.graph.names.project import Project

_NULL = "null"


class Fit(IntEnum):
    """How well a value suits a parameter's type."""

    NO = 0
    MAYBE = 1
    CONVERTS = 2
    EXACT = 3


def fit(project: Project, file: int, values: Values, wanted: Values) -> Fit:
    """A value that is one of several fits surely only if all of them do."""
    if wanted == (TOP,):
        return Fit.EXACT if values == wanted else Fit.CONVERTS
    values = (
        tuple(each for each in values if not (isinstance(each, External) and each.origin == _NULL)) or values
    )
    fits = [max(_fit(project, file, value, each) for each in wanted) for value in values]
    return min(fits) if min(fits) > Fit.NO or max(fits) == Fit.NO else Fit.MAYBE


def _fit(project: Project, file: int, value: Value, wanted: Value) -> Fit:
    code = project[file]
    known, unsure = code.language.library.conversions, Fit.MAYBE if code.rules.converts_implicitly else Fit.NO
    if isinstance(wanted, TypeVariable):
        limit = generics.bound(project, wanted)
        return Fit.CONVERTS if limit == UNKNOWN else min(Fit.CONVERTS, fit(project, file, (value,), limit))
    if isinstance(value, TypeVariable):
        return min(Fit.MAYBE, fit(project, file, generics.bound(project, value), (wanted,)))
    if (
        value is None
        or wanted is None
        or isinstance(value, Module | Parts)
        or isinstance(wanted, Module | Parts)
    ):
        return Fit.MAYBE
    is_closed = isinstance(wanted, External) and (_name(wanted) in known or wanted.origin == ARRAY)
    if isinstance(value, Function):
        return _fit_of_function(project, value, wanted) if not is_closed else Fit.NO
    if isinstance(wanted, Function):
        return (
            Fit.NO if isinstance(value, External) and value.literal and value.origin != _NULL else Fit.MAYBE
        )
    if isinstance(value, External):
        return _fit_of_external(project, file, value, wanted, is_closed)
    if type_of(wanted):
        return (
            Fit.EXACT
            if type_of(value) == type_of(wanted)
            else Fit.CONVERTS
            if is_subtype(project, value, wanted)
            else unsure
            if code.rules.constructs_implicitly
            else Fit.NO
        )
    external = [each for each in generics.supertypes(project, value) if not type_of(each)]
    if type_key(wanted) in map(type_key, external):
        return Fit.CONVERTS
    roots = code.language.library.roots
    may_extend = any(not isinstance(each, External) or _name(each) not in roots for each in external)
    return Fit.NO if is_closed else Fit.MAYBE if may_extend else unsure


def _fit_of_function(project: Project, value: Function, wanted: Value) -> Fit:
    body = type_of(wanted)
    method = (
        wanted
        if isinstance(wanted, Function)
        else members.sole_abstract_method(project, body)
        if body
        else None
    )
    count = len(signatures.parameters(project[value.file], value.scope)) if value.scope else 0
    if method and count and count != len(signatures.parameters(project[method.file], method.scope)):
        return Fit.NO
    return Fit.CONVERTS if method else Fit.MAYBE


def _fit_of_external(project: Project, file: int, value: External, wanted: Value, is_closed: bool) -> Fit:
    code = project[file]
    known, name = code.language.library.conversions, _name(value)
    other = _name(wanted) if isinstance(wanted, External) else ""
    if name == _NULL:
        return Fit.NO if other in known and other.islower() and other != "string" else Fit.CONVERTS
    if value.is_member or not name:
        return Fit.NO if name == ARRAY and other in known else Fit.MAYBE
    if name == other == ARRAY and isinstance(wanted, External):
        if any(is_primitive(project, file, each) for each in value.elements) and wanted.elements:
            return Fit.EXACT if type_key(value) == type_key(wanted) else Fit.NO
        return (
            fit(project, file, value.arguments[-1], wanted.arguments[-1])
            if value.arguments and wanted.arguments
            else Fit.MAYBE
        )
    if name == other:
        return Fit.EXACT
    if name.isupper():
        return Fit.MAYBE  # A constant that was imported.
    # In one package, subtypes are mostly named after their supertypes, as `StringReader` is.
    is_kin = isinstance(wanted, External) and wanted.origin.removesuffix(other) == value.origin.removesuffix(
        name
    )
    if other in known.get(name, ()) or (is_kin and not is_closed and name.endswith(other)):
        return Fit.CONVERTS
    is_final = name in known or name == ARRAY or value == TOP
    if code.rules.converts_implicitly:
        return Fit.NO if is_final and is_closed else Fit.MAYBE
    return Fit.NO if is_final or is_closed or not other else Fit.MAYBE


def is_subtype(project: Project, value: Value, of: Value) -> bool:
    body, above = type_of(value), type_of(of)
    return bool(body and above and (body == above or above in members.ancestors(project, body)))


def same_type(one: Values, other: Values) -> bool:
    """False only if both are known, and differ."""
    a, b = one[0], other[0]
    if a is None or b is None or isinstance(a, TypeVariable) or isinstance(b, TypeVariable):
        return True
    if isinstance(a, Parts) and isinstance(b, Parts):
        return len(a.parts) == len(b.parts) and all(map(same_type, a.parts, b.parts))
    return not {*map(type_key, one)}.isdisjoint(map(type_key, other))


def type_key(value: Value) -> object:
    if isinstance(value, External):
        return (ARRAY, *map(type_key, value.elements[:1])) if value.origin == ARRAY else _name(value)
    if isinstance(value, Function | TypeVariable | Parts):
        return type(value)
    return type_of(value)


def _name(value: External) -> str:
    return "".join(modules.split_path(value.origin)[-1:])


def is_primitive(project: Project, file: int, value: Value) -> bool:
    known = project[file].language.library.conversions
    return isinstance(value, External) and value.origin in known and value.origin.islower()
