"""Chooses among the functions of one name, in the languages that have overloads.

The candidates are all that the name can mean, inherited ones too. Those go that the arguments' number or
labels do not fit, then those that the type of an argument rules out, and then each that another surely beats.
If several are left, the call is only `likely` a use of each.
"""

from typing import NamedTuple

from whereat.analysis.facts import Link, ScopeKind, Span
from whereat.graph.names import assignability, calls, inference, lookup, members, signatures
from whereat.graph.names.assignability import Fit, is_primitive, type_key
from whereat.graph.names.model import (
    TOP,
    UNKNOWN,
    Definition,
    External,
    Function,
    Resolution,
    TypeScope,
    TypeVariable,
    Values,
    array_of,
    type_of,
)
from whereat.graph.names.project import Project, memoized
from whereat.graph.names.signatures import Argument, Kind, Misfit, Parameter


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
    by_labels = project[one.file].rules.requires_labels
    if any(a.label != b.label for a, b in zip(mine, theirs, strict=True) if by_labels or _is_labelled(a, b)):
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


def _is_labelled(*parameters: Parameter) -> bool:
    return all(each.kind == Kind.NAMED for each in parameters)


def _keys(project: Project, file: int, parameter: Parameter) -> set[object]:
    """What identifies a parameter's type: what it resolves to, or else how it is spelled."""
    code = project[file]
    keys = {type_key(value) for value in _declared(project, file, parameter)} - {None}
    return keys or {tuple(code.spelling(span)[-1:]) for span in calls.written_type(code, parameter)} or {()}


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
    fits = [
        assignability.fit(project, file, value, wanted) for value, wanted in zip(values, types, strict=True)
    ]
    is_variadic = any(each.kind == Kind.REST for each in signature)
    if is_variadic and len(matched) == len(signature):
        fits[-1] = max(fits[-1], assignability.fit(project, file, values[-1], array_of(types[-1])))
    boxes = not project[file].rules.converts_implicitly and any(
        _boxes(project, file, *pair) for pair in zip(values, types, strict=True)
    )
    return _Candidate(group, types, fits, is_variadic, boxes, len(signature) > len(matched))


def _boxes(project: Project, file: int, values: Values, wanted: Values) -> bool:
    """Whether a primitive value is passed for an object, or the other way round."""
    if values[0] is None or (isinstance(values[0], External) and values[0].is_member):
        return False
    return is_primitive(project, file, values[0]) != is_primitive(project, file, wanted[0])


def _beats(project: Project, file: int, one: _Candidate, other: _Candidate) -> bool:
    """Whether `one` applies whenever `other` does, and is then preferred."""
    # Variadic ones are tried only if no other applies, and before them those that need boxing.
    phases = (one.is_variadic, one.boxes), (other.is_variadic, other.boxes)
    if phases[0] > phases[1]:
        return False
    is_better = phases[0] < phases[1] or one.has_unused_defaults < other.has_unused_defaults
    for mine, theirs, my_fit, their_fit in zip(one.types, other.types, one.fits, other.fits, strict=True):
        if any(mine) and [*map(type_key, mine)] == [*map(type_key, theirs)]:
            continue
        if my_fit < Fit.CONVERTS:
            return False
        is_wide = mine == (TOP,) or isinstance(mine[0], TypeVariable)
        is_narrower = assignability.fit(project, file, mine, theirs) >= Fit.CONVERTS
        if not (
            is_narrower
            or (my_fit > their_fit and not is_wide)
            or my_fit == Fit.EXACT > their_fit
            or phases[0] < phases[1]
        ):
            return False
        is_better = True
    return is_better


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
