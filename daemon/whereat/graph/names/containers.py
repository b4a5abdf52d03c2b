"""What comes out of a value that holds others: by a loop, an index, a pattern or `with`.

An external type is taken to hold its last type argument. A type of the repository says what it gives by the
members that the syntax calls, such as `__iter__`, or else by the external type that it extends.
"""

from collections.abc import Sequence

from whereat.analysis.facts import Link
from whereat.graph.names import calls, generics, inference, members, signatures
from whereat.graph.names.model import (
    UNKNOWN,
    Definition,
    External,
    Function,
    Parts,
    Value,
    Values,
    type_of,
    union,
)
from whereat.graph.names.project import Project

# An iterable gives an iterator, and that gives the items.
_MAX_HOPS = 2


def items(project: Project, file: int, collections: Values, hops: int = _MAX_HOPS) -> Values:
    """What a loop gives."""
    return union(_items(project, file, value, hops) for value in generics.bounded(project, collections))


def _items(project: Project, file: int, value: Value, hops: int) -> Values:
    rules = project[file].rules
    if isinstance(value, Parts):
        return union(value.parts)
    if type_of(value) and hops:
        for name in reversed(rules.iterators):
            if given := result_of_member(project, value, (name,)):
                is_step = name.strip("_").removeprefix("a") in ("next", "current")
                return given if is_step else items(project, file, given, hops - 1)
    held = as_external(project, value)
    if held is None or not held.arguments:
        return UNKNOWN
    return rules.entry(*held.arguments) if len(held.arguments) == 2 else rules.item(held)


def indexed(project: Project, file: int, collections: Values, key: Sequence[str] = ()) -> Values:
    """What `collection[key]` gives. `key` is the names in the brackets, where a number is one."""
    index = int(key[-1]) if key and key[-1].isdecimal() else None
    return union(
        part(project, value, index)
        if index is not None and isinstance(value, Parts)
        else result_of_member(project, value, project[file].rules.indexers) or elements(project, value)
        for value in generics.bounded(project, collections)
    )


def elements(project: Project, value: Value) -> Values:
    if isinstance(value, Parts):
        return union(value.parts)
    if isinstance(value, Function):
        return (value,)  # The brackets hold type arguments.
    held = as_external(project, value)
    return held.arguments[-1] if held and held.arguments else UNKNOWN


def entered(project: Project, file: int, managers: Values) -> Values:
    """What `with manager as name` binds."""

    def given(value: Value) -> Values:
        if isinstance(value, External):
            return value.arguments[0] if value.arguments else (value,)
        result = result_of_member(project, value, project[file].rules.enterers)
        return result if any(result) else (value,)

    return union(map(given, managers))


def part(project: Project, value: Value, index: int) -> Values:
    """What a pattern takes from a place in a value."""
    if isinstance(value, Parts):
        return value.parts[index] if index < len(value.parts) else UNKNOWN
    if (body := type_of(value)) and (start := project[body.file].scope(body.scope).name) >= 0:
        return field(project, Definition(body.file, start), index, value)
    if isinstance(value, External) and not value.arguments and not value.literal:
        return (External(is_member=True),)
    return elements(project, value)


def field(project: Project, definition: Definition, index: int, holder: Value) -> Values:
    """A field by its place: of a tuple struct, of a variant, or of a type whose header lists them."""
    file, code = definition.file, project[definition.file]
    if definition.start < 0:
        return UNKNOWN
    lists = code.links_of(definition.start).get(Link.FIELDS, ())
    types = sorted({each for span in lists for each in code.links(*span).get(Link.TUPLE, ())})
    if not types and (scope := code.scope_named(definition.start)) is not None:
        types = [each.span for each in signatures.parameters(code, scope)]
    if index >= len(types):
        return UNKNOWN
    return generics.seen_from(project, inference.evaluate(project, file, types[index]), definition, holder)


def as_external(project: Project, value: Value) -> External | None:
    """The external collection that a value is, that its type extends, or that its type is a name for."""
    if isinstance(value, External):
        return value
    if not (body := type_of(value)):
        return None
    code = project[body.file]
    underlying = code.header_links(code.scope(body.scope)).get(Link.ITEMS, ())
    for each in generics.substituted(
        inference.any_of(project, body.file, underlying), generics.of_type(project, value)
    ):
        if isinstance(each, External):
            return each
    return next(
        (
            each
            for each in generics.supertypes(project, value)
            if isinstance(each, External) and each.arguments
        ),
        None,
    )


def result_of_member(project: Project, value: Value, names: tuple[str, ...]) -> Values:
    """What the first of some methods that a value has returns. Empty if it has none."""
    for name in names if type_of(value) else ():
        if (found := members.declared(project, value, name)).definitions:
            methods = inference.member_values(project, found, value)
            return union(
                calls.of_function(project, each) if isinstance(each, Function) else (each,)
                for each in methods
            )
    return ()
