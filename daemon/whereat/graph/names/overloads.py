"""Chooses among the functions of one name, in the languages that have overloads.

The candidates are all that the name can mean, inherited ones too. Those go that the arguments' number or
labels do not fit, then those that the type of an argument rules out, and then each that another surely beats.
If several are left, the call is only `likely` a use of each.
"""

from enum import IntEnum
from typing import NamedTuple

from whereat.analysis.facts import Link, ScopeKind, Span
from whereat.graph.names import calls, generics, inference, lookup, members, modules, signatures
from whereat.graph.names.model import (
    ARRAY,
    TOP,
    UNKNOWN,
    Definition,
    External,
    Function,
    Module,
    Parts,
    Resolution,
    TypeScope,
    TypeVariable,
    Value,
    Values,
    array_of,
    type_of,
)
from whereat.graph.names.project import Project, memoized
from whereat.graph.names.signatures import Argument, Kind, Misfit, Parameter


class Fit(IntEnum):
    """How well a value suits a parameter's type."""

    NO = 0
    MAYBE = 1
    CONVERTS = 2
    EXACT = 3


_NULL = "null"


class _Candidate(NamedTuple):
    definitions: tuple[Definition, ...]
    types: list[Values]  # Of the parameter that each argument goes to.
    fits: list[Fit]
    is_variadic: bool
    boxes: bool
    has_unused_defaults: bool


def choose(project: Project, file: int, start: int, found: Resolution) -> Resolution:
    code = project[file]
    name, first = code.name(start), found.definitions[0]
    given = signatures.arguments_of(code, start)
    if first.start >= 0 and inference.opens_type(project, first):
        types = inference.of_definition(project, first)[:1]
        return (
            with_constructor(project, file, given, found, types)
            if code.is_called(start, name) and first.start != start
            else found
        )
    functions = [each for each in found.definitions if _signature(project, each) is not None]
    if not functions or (len(functions) < len(found.definitions) and not code.is_called(start, name)):
        return found
    if code.rules.inherits_overloads:
        inherited = (
            each
            for value in found.receivers
            for each in members.all_named(project, value, project[first.file].name(first.start))
        )
        functions += [
            each
            for each in dict.fromkeys(inherited)
            if each not in functions and _signature(project, each) is not None
        ]
    groups = _groups(project, functions, one_receiver=len(found.receivers) <= 1)
    best = (
        groups
        if given is None or (len(groups) == 1 and not _may_inherit_more(project, file, name, found))
        else _best(project, file, groups, given)
    )
    if not best and _may_inherit_more(project, file, name, found):
        return Resolution(values=(External(is_member=True),), complete=False, receivers=found.receivers)
    chosen = tuple(each for group in best or groups for each in group)
    defining = {
        each.file for each in chosen if Link.DECLARATION not in project[each.file].links_of(each.start)
    }
    is_open = found.likely and (len(defining) > 1 or len(groups) == 1)
    return found._replace(definitions=chosen, likely=is_open or len(best or groups) > 1)


def _may_inherit_more(project: Project, file: int, name: str, found: Resolution) -> bool:
    """Whether an external supertype is known to have a method of this name."""
    types = filter(None, map(type_of, found.receivers))
    return name in project[file].language.builtin_members and any(
        members.has_external_base(project, each) for each in types
    )


def with_constructor(
    project: Project, file: int, given: tuple[Argument, ...] | None, found: Resolution, types: Values
) -> Resolution:
    """Adds the constructor that a call of a type runs."""
    bodies = filter(None, map(type_of, types))
    groups = _groups(project, [each for body in bodies for each in members.constructors(project, body)], True)
    best = groups if given is None else _best(project, file, groups, given) or groups
    chosen = tuple(each for group in best for each in group)
    if len(best) == 1:
        return found._replace(definitions=(*found.definitions, *chosen))
    return found._replace(candidates=chosen)


def _signature(project: Project, definition: Definition) -> tuple[Parameter, ...] | None:
    return signatures.parameters_of(project[definition.file], definition.start)


def _groups(
    project: Project, functions: list[Definition], one_receiver: bool
) -> list[tuple[Definition, ...]]:
    """A prototype and its definition are one candidate, and what is overridden is none."""
    groups: list[tuple[Definition, ...]] = []
    for each in functions:
        same = next((at for at, group in enumerate(groups) if same_signature(project, group[0], each)), None)
        if same is None:
            groups.append((each,))
        elif not one_receiver or _holders(project, each) == _holders(project, groups[same][0]):
            groups[same] += (each,)
    return groups


def _holders(project: Project, definition: Definition) -> set[TypeScope]:
    types = members.declaring_types(project, definition)
    return {
        part
        for body in types
        if project[body.file].scope(body.scope).kind == ScopeKind.TYPE
        for part in members.parts(project, body)
    }


@memoized(True)
def same_signature(project: Project, one: Definition, other: Definition) -> bool:
    """Whether two functions take the same, as a prototype and its definition, or overrides, do."""
    mine, theirs = _signature(project, one), _signature(project, other)
    if one == other or mine is None or theirs is None:
        return True
    if len(mine) != len(theirs):
        return False
    if project[one.file].rules.requires_labels and [each.label for each in mine] != [
        each.label for each in theirs
    ]:
        return False
    # A subtype puts its own types in the place of the variables.
    is_inherited = _holders(project, one) != _holders(project, other)
    for a, b in zip(mine, theirs, strict=True):
        types = _declared(project, one.file, a), _declared(project, other.file, b)
        if is_inherited and any(isinstance(value, TypeVariable) for values in types for value in values):
            continue
        if (a.kind == Kind.REST) != (b.kind == Kind.REST) and not is_inherited:
            return False
        if _keys(project, one.file, a).isdisjoint(_keys(project, other.file, b)):
            return False
    return True


def _keys(project: Project, file: int, parameter: Parameter) -> set[object]:
    """What identifies a parameter's type: what it resolves to, or else how it is spelled."""
    code = project[file]
    keys = {_key(value) for value in _declared(project, file, parameter)} - {None}
    return keys or {tuple(code.spelling(span)[-1:]) for span in calls.written_type(code, parameter)} or {()}


def _key(value: Value) -> object:
    if isinstance(value, External):
        return (ARRAY, *map(_key, value.elements[:1])) if value.origin == ARRAY else _name(value)
    if isinstance(value, Function | TypeVariable | Parts):
        return type(value)
    return type_of(value)


def _name(value: External) -> str:
    return "".join(modules.split_path(value.origin)[-1:])


def _declared(project: Project, file: int, parameter: Parameter) -> Values:
    return with_top(project, file, calls.written_type(project[file], parameter))


def with_top(project: Project, file: int, spans: list[Span]) -> Values:
    """The values of some types, where `Object` and `Any` are types too, and not unknown."""
    code = project[file]
    values = inference.any_of(project, file, spans)
    names = [name.lower() for span in spans for name in code.spelling(span)]
    is_bare = not any(Link.GENERIC in code.links(*span) for span in spans)
    return (TOP,) if is_bare and names in (["object"], ["any"]) else values


def _best(
    project: Project, file: int, groups: list[tuple[Definition, ...]], given: tuple[Argument, ...]
) -> list[tuple[Definition, ...]]:
    """Empty if the number or the labels of the arguments fit none."""
    fitting = [
        (group, matched) for group in groups if (matched := _matched(project, group, given)) is not None
    ]
    if len(fitting) < 2:
        return [group for group, _ in fitting]
    values = [_static_type(project, file, each.span) for each in given]
    candidates = [_candidate(project, file, group, matched, values) for group, matched in fitting]
    possible = [each for each in candidates if Fit.NO not in each.fits] or candidates
    unbeaten = [
        each
        for each in possible
        if not any(_beats(project, file, other, each) for other in possible if other is not each)
    ]
    return [each.definitions for each in unbeaten or possible]


def _matched(
    project: Project, group: tuple[Definition, ...], given: tuple[Argument, ...]
) -> list[Parameter | None] | None:
    # Only the prototype may have the defaults.
    for each in group:
        signature = _signature(project, each) or ()
        outcome = signatures.match(signature, given, by_labels=project[each.file].rules.requires_labels)
        if isinstance(outcome, Misfit):
            outcome = (
                signatures.match(signature, given, passes_receiver=True)
                if signature[:1] and signature[0].kind == Kind.RECEIVER
                else outcome
            )
        if not isinstance(outcome, Misfit):
            return outcome if each == group[0] else [None] * len(outcome)
    return None


def _static_type(project: Project, file: int, span: Span) -> Values:
    code = project[file]
    links = code.links(*span)
    if Link.CONTEXTUAL in links or Link.PLACEHOLDER in code.links(span[0], span[0] + 1):
        return UNKNOWN
    if Link.CALL in links and signatures.arguments(code, span) is None and code.last_name(span) is not None:
        return (Function(file, 0),)  # A reference to a method.
    if Link.SAME in links and with_top(project, file, links[Link.SAME]) == (TOP,):
        return (TOP,)
    values = inference.evaluate(project, file, span)
    head = code.head(span) if values == UNKNOWN and Link.ELEMENT not in links else None
    for each in lookup.resolve(project, file, head).definitions[:1] if head is not None else ():
        if with_top(project, each.file, project[each.file].links_of(each.start).get(Link.TYPE, [])) == (TOP,):
            return (TOP,)
    return values


def _candidate(
    project: Project,
    file: int,
    group: tuple[Definition, ...],
    matched: list[Parameter | None],
    values: list[Values],
) -> _Candidate:
    signature = _signature(project, group[0]) or ()
    types = [_declared(project, group[0].file, each) if each else UNKNOWN for each in matched]
    fits = [fit(project, file, value, wanted) for value, wanted in zip(values, types, strict=True)]
    is_variadic = any(each.kind == Kind.REST for each in signature)
    if is_variadic and len(matched) == len(signature):
        fits[-1] = max(fits[-1], fit(project, file, values[-1], array_of(types[-1])))
    boxes = not project[file].rules.converts_implicitly and any(
        _boxes(project, file, *pair) for pair in zip(values, types, strict=True)
    )
    return _Candidate(group, types, fits, is_variadic, boxes, len(signature) > len(matched))


def _is_primitive(project: Project, file: int, value: Value) -> bool:
    known = project[file].language.library.conversions
    return isinstance(value, External) and value.origin in known and value.origin.islower()


def _boxes(project: Project, file: int, values: Values, wanted: Values) -> bool:
    """Whether a primitive value is passed for an object, or the other way round."""
    if values[0] is None or (isinstance(values[0], External) and values[0].is_member):
        return False
    return _is_primitive(project, file, values[0]) != _is_primitive(project, file, wanted[0])


def _beats(project: Project, file: int, one: _Candidate, other: _Candidate) -> bool:
    """Whether `one` applies whenever `other` does, and is then preferred."""
    # Variadic ones are tried only if no other applies, and before them those that need boxing.
    phases = (one.is_variadic, one.boxes), (other.is_variadic, other.boxes)
    if phases[0] > phases[1]:
        return False
    is_better = phases[0] < phases[1] or one.has_unused_defaults < other.has_unused_defaults
    for mine, theirs, my_fit, their_fit in zip(one.types, other.types, one.fits, other.fits, strict=True):
        if any(mine) and [*map(_key, mine)] == [*map(_key, theirs)]:
            continue
        if my_fit < Fit.CONVERTS:
            return False
        is_wide = mine == (TOP,) or isinstance(mine[0], TypeVariable)
        is_narrower = fit(project, file, mine, theirs) >= Fit.CONVERTS
        if not (
            is_narrower
            or (my_fit > their_fit and not is_wide)
            or my_fit == Fit.EXACT > their_fit
            or phases[0] < phases[1]
        ):
            return False
        is_better = True
    return is_better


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
    if _key(wanted) in map(_key, external):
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
        if any(_is_primitive(project, file, each) for each in value.elements) and wanted.elements:
            return Fit.EXACT if _key(value) == _key(wanted) else Fit.NO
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
    return not {*map(_key, one)}.isdisjoint(map(_key, other))


def can_override(project: Project, one: Definition, other: Definition) -> bool:
    """Whether two members of one name, in a type and its supertype, are the same member."""
    code, home = project[one.file], project[other.file]
    if other.start < 0:
        return False
    if code.rules.separates_members(code) and code.rules.sort_of(code, one.start) != code.rules.sort_of(
        home, other.start
    ):
        return False
    if not code.language.overloads:
        return True
    return Link.STATIC not in code.links_of(one.start) and same_signature(project, one, other)
