"""What a variable holds at a use.

A stated type comes first. Without one, it is the value that is assigned, the part of a value that a pattern
takes, or what the context passes to a lambda. `narrowing` can overrule them all.
"""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice

from whereat.analysis.facts import Link, ScopeKind, Span
from whereat.graph.names import (
    containers,
    expectations,
    inference,
    lookup,
    registries,
)
from whereat.graph.names.code import Code
from whereat.graph.names.model import (
    ARRAY,
    UNKNOWN,
    Definition,
    External,
    Parts,
    Resolution,
    Values,
    array_of,
    union,
)
from whereat.graph.names.project import Project, memoized

# A use sees only so many assignments before it and after it.
MAX_ASSIGNMENTS = 8


def of_variable(project: Project, definition: Definition) -> Values:
    file, start = definition
    code = project[file]
    links, span = code.links_of(start), (start, start + len(code.name(start)))
    if Link.LOCAL in links and Link.MEMBER in links:
        found = lookup.of_member(project, file, start)
        return inference.member_values(
            project, found, found.receivers[0] if len(found.receivers) == 1 else None
        )
    values = of_pattern(project, file, span) or UNKNOWN
    if values == UNKNOWN and Link.INJECTED in links:
        return registries.injected_values(project, file, start)
    if Link.ENTERED in links:
        return containers.entered(project, file, values)
    if Link.REST in links and not any(
        isinstance(value, External) and value.origin == ARRAY for value in values
    ):
        return array_of(values)
    if values == UNKNOWN and code.has(Link.ASSIGNED) and Link.TYPE not in links:
        return union(_assigned(project, definition))
    return values


def _assigned(project: Project, definition: Definition) -> Iterator[Values]:
    """For a field or a variable that is declared bare, and given its value later."""
    file, code = definition.file, project[definition.file]
    uses = (
        at
        for at in code.occurrences(code.name(definition.start))
        if at != definition.start and code.is_assigned(at)
    )
    for use in islice(uses, MAX_ASSIGNMENTS):
        if definition in lookup.resolve(project, file, use).definitions:
            yield inference.any_of(project, file, code.links(*code.expression_of(use))[Link.ASSIGNED])


@memoized(())
def of_pattern(project: Project, file: int, span: Span) -> Values:
    """What is bound to a name, or taken apart by a pattern. Empty if nothing says."""
    code = project[file]
    links = code.links(*span)
    stated = inference.any_of(project, file, links.get(Link.TYPE, ()))
    if stated != UNKNOWN:
        return _filled_in(project, file, stated, links.get(Link.VALUE, []))
    if Link.ITEMS in links:
        items = containers.items(project, file, inference.any_of(project, file, links[Link.ITEMS]))
        is_first_of_one = span in links.get(Link.TUPLE, ())
        return union(containers.part(project, each, 0) for each in items) if is_first_of_one else items
    outers = [(outer, link) for outer, link in code.around(span) if outer != span]
    for outer, link in outers:
        if link == Link.TUPLE and (part := _part(project, file, outer, span)):
            return part
    if Link.VALUE in links:
        return inference.any_of(project, file, links[Link.VALUE])
    # `auto` and `var` leave the type to the context, where `any` forbids that.
    if Link.PARAMETER in links and (Link.TYPE not in links or code.language.overloads):
        return expectations.of_parameter(project, file, span)
    return next((of_pattern(project, file, outer) for outer, link in outers if link == Link.SAME), ())


def _filled_in(project: Project, file: int, stated: Values, assigned: list[Span]) -> Values:
    """A type that leaves its arguments open, as `Vec<_>` does, has those of the value."""
    first = stated[0]
    if not (assigned and isinstance(first, External) and first.arguments == (UNKNOWN,)):
        return stated
    held = (containers.elements(project, each) for each in inference.any_of(project, file, assigned))
    is_hole = "_" in project[file].language.unknown_types
    return (first._replace(arguments=(union(held),)),) if is_hole else stated


def _part(project: Project, file: int, pattern: Span, inner: Span) -> Values:
    code = project[file]
    links = code.links(*pattern)
    parts = sorted(set(links[Link.TUPLE]))
    index, whole = parts.index(inner), of_pattern(project, file, pattern)
    if Link.VARIANT not in links:
        if not whole or (
            Link.VALUE in code.links(*inner) and not any(isinstance(each, Parts) for each in whole)
        ):
            return ()
        return union(containers.part(project, value, index) for value in whole)
    head = code.head(links[Link.VARIANT][0])
    variants = lookup.resolve(project, file, head).definitions if head is not None else ()
    if not variants:
        # `Some(x)` holds what an optional is taken to be, and `Err(e)` something else.
        makers = code.language.library.argument | code.language.library.collection
        if head is None or code.name(head) not in makers or not whole:
            return UNKNOWN
        return whole if code.rules.has_transparent_optionals else containers.items(project, file, whole)
    return containers.field(project, variants[0], index, whole[0] if len(whole) == 1 else None)


def reaching(project: Project, file: int, use: int, found: Resolution) -> tuple[Definition, ...]:
    """Of a name's several definitions, those whose value it can have at a use."""
    code, definitions = project[file], found.definitions
    if (
        code.language.overloads
        and definitions[0].start >= 0
        and inference.opens_type(project, definitions[0])
    ):
        # The others are its constructor, or its other parts.
        return tuple(each for each in definitions if inference.opens_type(project, each))
    if found.receivers or any(each.file != file or each.start < 0 for each in definitions):
        return definitions
    # The first may state the type.
    near = bisect_left(definitions, (file, use))
    nearby = definitions[max(0, near - MAX_ASSIGNMENTS) : near + MAX_ASSIGNMENTS]
    links = {each: code.links_of(each.start) for each in (definitions[0], *nearby)}
    function = _function_around(code, use)
    if any(Link.TYPE in each or max(each, default=0) > Link.VARIABLE for each in links.values()):
        return tuple(links)
    if any(_function_around(code, each.start) != function for each in links):
        return tuple(links)
    earlier: list[Definition] = []
    for each in reversed(links):
        if max((end for _, end in code.sources(each.start)), default=each.start) <= use:
            earlier.append(each)
            # Facts have no branches, but an assignment no deeper than the use is on the way to it.
            if code.indentation(each.start) <= code.indentation(use):
                break
    return tuple(earlier or links)


def _function_around(code: Code, offset: int) -> int:
    return next(index for index, scope in code.scopes_around(offset) if scope.kind != ScopeKind.BLOCK)
