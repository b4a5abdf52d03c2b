"""The values of expressions, as far as annotations, constructors, assignments and returns state them.

An expression is taken apart by its links until a name is left. The name is resolved, and its definitions say
what it holds. `variables` does that for variables, `calls` for results, and `generics` puts in type
arguments.
"""

from collections.abc import Iterable

from whereat.analysis.facts import LITERALS, Link, ScopeKind, Span
from whereat.graph.names import (
    calls,
    containers,
    expectations,
    generics,
    library,
    lookup,
    members,
    narrowing,
    variables,
)
from whereat.graph.names.code import Code
from whereat.graph.names.model import (
    ARRAY,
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
    union,
)
from whereat.graph.names.project import Project, memoized
from whereat.graph.names.tables import Links

# The first items of a literal show what it holds.
MAX_ITEMS = 8


def any_of(project: Project, file: int, spans: Iterable[Span]) -> Values:
    return union(evaluate(project, file, span) for span in spans)


@memoized(UNKNOWN)
def evaluate(project: Project, file: int, span: Span) -> Values:
    """All that an expression can be. Never empty."""
    code = project[file]
    links = code.links(*span)
    if links and (values := _of_form(project, file, span, links)):
        return values
    if scopes := code.scopes_spanning(span):
        return of_scope(project, file, scopes[-1])
    start = code.last_name(span)
    is_whole = start is not None and span[0] in (start, code.expression_of(start)[0])
    if start is None or not is_whole:
        return UNKNOWN
    values = of_name(project, file, start)
    if code.rules.names_are_calls and not code.is_called(start, code.name(start)):
        return union(
            calls.of_function(project, each) if isinstance(each, Function) else (each,) for each in values
        )
    return values


def _of_form(project: Project, file: int, span: Span, links: Links) -> Values:
    """Empty for an expression that is a name or a scope."""
    code = project[file]
    if literal := next((link for link in LITERALS if link in links), None):
        kind = literal.name.lower()
        arguments = tuple(evaluate(project, file, each) for each in links.get(Link.ARGUMENT, ()))
        return (External(code.language.library.literals.get(kind, kind), arguments, literal=True),)
    if Link.CONTEXTUAL in links:
        return variables.of_pattern(project, file, span) or expectations.expected(project, file, span)
    if parts := sorted(set(links.get(Link.TUPLE, ())) - {span}):
        values = tuple(evaluate(project, file, part) for part in parts[:MAX_ITEMS])
        # The parts may have names too, which the tuple's scope binds.
        named = (TypeScope(file, scope) for scope in code.scopes_spanning(span))
        return (Parts(values), *named) if len(values) > 1 else values[0]
    if Link.LIST in links:
        items = any_of(project, file, links[Link.LIST][:MAX_ITEMS])
        return (External(ARRAY, (items,), literal=True),)
    if Link.LITERAL in links and Link.GENERIC not in links and Link.SAME not in links:
        return (External(literal=True),)
    if Link.PLACEHOLDER in links:
        return expectations.of_placeholder(project, file, span)
    if Link.MODULE in links and span[0] in code.import_at:
        return (Module(file, code.import_at[span[0]]),)
    if Link.SUM in links:
        return _sum(code, [evaluate(project, file, operand) for operand in links[Link.SUM]])
    if Link.GENERIC in links:
        applied = generics.applied(project, file, links[Link.GENERIC], links.get(Link.ARGUMENT, []))
        return array_of(applied) if Link.NESTED in links else applied
    if Link.ELEMENT in links:
        collections, outside = any_of(project, file, links[Link.ELEMENT]), links[Link.ELEMENT][0]
        key = [*code.spelling((span[0], outside[0])), *code.spelling((outside[1], span[1]))]
        items = containers.indexed(project, file, collections, key)
        return collections if items == UNKNOWN and code.rules.arrays_are_declarators else items
    if inner := [each for each in links.get(Link.SAME, ()) if each != span]:
        spread_into = (of_scope(project, file, scope) for scope in code.scopes_spanning(span))
        return union([*spread_into, any_of(project, file, inner)])
    return calls.result(project, file, span) if Link.CALL in links else ()


def _sum(code: Code, operands: list[Values]) -> Values:
    """Arithmetic gives the widest type of its operands, and text if one of them is text."""
    library = code.language.library
    names = {value.origin if isinstance(value, External) else "" for values in operands for value in values}
    if (text := library.literals.get("string", "")) and text in names:
        return (External(text),)
    if not names <= library.conversions.keys():
        return UNKNOWN
    names.add(library.literals.get("integer", ""))
    widest = (
        name
        for name in sorted(names)
        if all(name in (other, *library.conversions.get(other, ())) for other in names)
    )
    return next(((External(name),) for name in widest), UNKNOWN)


def of_name(project: Project, file: int, start: int) -> Values:
    code = project[file]
    name, found = code.name(start), lookup.resolve(project, file, start)
    if narrowed := narrowing.narrowed(project, file, start, found):
        return narrowed
    if not found.definitions:
        if name in code.language.unknown_types:
            return UNKNOWN
        is_property = found.receivers and not code.is_called(start, name)
        if is_property and (known := library.property_of(project, file, name, found.receivers)):
            return known
    types = tuple(value for value in found.receivers if type_of(value))
    if (
        name in code.language.constructors
        and types
        and not (found.definitions and generics.is_generic(project, types[0]))
    ):
        return types
    if len(found.definitions) > 1:
        found = found._replace(definitions=variables.reaching(project, file, start, found))
    if len(types) > 1:
        # Each receiver has its own type arguments.
        own = [(members.declared(project, each, name), each) for each in types]
        each = [member_values(project, *pair) for pair in own if pair[0].definitions]
        return union([*each, () if found.complete else UNKNOWN]) if each else values_of(project, found)
    return member_values(project, found, types[0] if types else None)


def member_values(project: Project, found: Resolution, receiver: Value) -> Values:
    """What a member holds for one receiver."""
    values = values_of(project, found)
    place = next((each for each in found.definitions if each.start >= 0), None)
    return generics.seen_from(project, values, place, receiver) if place else values


def values_of(project: Project, found: Resolution) -> Values:
    definitions = [each for each in found.definitions if each.start >= 0]
    # A stated type overrules what is assigned.
    typed = [each for each in definitions if Link.TYPE in project[each.file].links_of(each.start)]
    values = [of_definition(project, each) for each in typed or definitions]
    if len(typed) < len(definitions) and typed:
        values += [of_definition(project, each) for each in definitions if opens_type(project, each)]
    return union([*values, found.values, () if found.complete or found.values else UNKNOWN])


def opens_type(project: Project, definition: Definition) -> bool:
    code = project[definition.file]
    scope = code.scope_named(definition.start)
    return scope is not None and code.scope(scope).kind <= ScopeKind.TYPE


@memoized(UNKNOWN)
def of_definition(project: Project, definition: Definition) -> Values:
    file, code = definition.file, project[definition.file]
    links, scope = code.links_of(definition.start), code.scope_named(definition.start)
    if Link.TYPE_PARAMETER in links:
        return (TypeVariable(definition),)
    if scope is None:
        return variables.of_variable(project, definition)
    if Link.VALUE in links and Link.TYPE not in links:
        values = any_of(project, file, links[Link.VALUE])
        # A named type keeps its own members, as well as those of what it stands for.
        return (TypeScope(file, scope), *values) if code.scope(scope).kind == ScopeKind.TYPE else values
    # In `f: Handler = () => x` the type is the function's own, and not its result's.
    if any(
        definition.start < stated < value
        for stated, _ in links.get(Link.TYPE, ())
        for value, _ in links.get(Link.VALUE, ())
    ):
        return any_of(project, file, [*links[Link.TYPE], *links[Link.VALUE]])
    return of_scope(project, file, scope)


def of_scope(project: Project, file: int, scope: int) -> Values:
    kind = project[file].scope(scope).kind
    if kind == ScopeKind.PROPERTY:
        return calls.returned(project, file, scope)
    if kind == ScopeKind.BLOCK:
        return UNKNOWN
    return (Function(file, scope) if kind == ScopeKind.FUNCTION else TypeScope(file, scope),)
