"""The types of expressions, as far as annotations, constructors, assignments and returns state them."""

from bisect import bisect_left
from collections.abc import Iterable

from whereat.analysis.facts import Link, ScopeKind, Span
from whereat.graph.names import lookup, modules
from whereat.graph.names.code import Code
from whereat.graph.names.model import (
    UNKNOWN,
    Definition,
    External,
    Function,
    Module,
    Resolution,
    This,
    TypeScope,
    Value,
    Values,
    type_of,
)
from whereat.graph.names.project import Project, memoized

MAX_VALUES = 48
MAX_ASSIGNMENTS = 8


def _union(some: Iterable[Values]) -> Values:
    found = tuple(dict.fromkeys(value for values in some for value in values))
    return (*found[:MAX_VALUES], None) if len(found) > MAX_VALUES else found or UNKNOWN


def _any_of(project: Project, file: int, spans: Iterable[Span]) -> Values:
    return _union(evaluate(project, file, span) for span in spans)


@memoized(UNKNOWN)
def evaluate(project: Project, file: int, span: Span) -> Values:
    """All that an expression can be. Never empty."""
    code = project[file]
    links = code.links(*span)
    if Link.LITERAL in links:
        return (External(literal=True),)
    if Link.GENERIC in links:
        return _generic(project, file, links[Link.GENERIC], links.get(Link.ARGUMENT, []))
    if Link.ELEMENT in links:
        return _elements(_any_of(project, file, links[Link.ELEMENT]))
    if inner := [each for each in links.get(Link.SAME, ()) if each != span]:
        spread_into = (_of_scope(project, file, scope) for scope in code.scopes_spanning(span))
        return _union([*spread_into, _any_of(project, file, inner)])
    start = code.last_name(span)
    if Link.CALL in links:
        callees = [each for each in links[Link.CALL] if each != span]
        called = (
            _any_of(project, file, callees) if callees or start is None else _of_name(project, file, start)
        )
        return _union(_result(project, value) for value in called)
    if scopes := code.scopes_spanning(span):
        return _of_scope(project, file, scopes[-1])
    if start is None:
        return UNKNOWN
    whole = start == span[0] or any(at == span[0] for at, _ in code.links_of(start).get(Link.MEMBER, ()))
    return _of_name(project, file, start) if whole else UNKNOWN


def _of_name(project: Project, file: int, start: int) -> Values:
    code = project[file]
    name, found = code.name(start), lookup.resolve(project, file, start)
    if name in code.language.unknown_types and not found.definitions:
        return UNKNOWN
    types = tuple(value for value in found.receivers if type_of(value))
    if name in code.language.constructors and types:
        return types
    if len(found.definitions) > 1 and not found.receivers:
        found = found._replace(definitions=_reaching(code, file, start, found.definitions))
    values = values_of(project, found)
    receiver = types[0] if len(types) == 1 else None
    return tuple(_seen_from(value, receiver) for value in values) if receiver else values


def _reaching(code: Code, file: int, use: int, definitions: tuple[Definition, ...]) -> tuple[Definition, ...]:
    """The assignments of a variable whose value it can have at a use."""
    if any(definition.file != file or definition.start < 0 for definition in definitions):
        return definitions
    # The first may state the type.
    near = bisect_left(definitions, (file, use))
    definitions = tuple(
        dict.fromkeys((definitions[0], *definitions[max(0, near - MAX_ASSIGNMENTS) : near + MAX_ASSIGNMENTS]))
    )
    function = _function_around(code, use)
    links = {definition: code.links_of(definition.start) for definition in definitions}
    if any(Link.TYPE in each or max(each, default=0) > Link.VARIABLE for each in links.values()):
        return definitions
    if any(_function_around(code, definition.start) != function for definition in definitions):
        return definitions
    found: list[Definition] = []
    for definition in reversed(definitions):
        if max((end for _, end in links[definition].get(Link.VALUE, ())), default=definition.start) <= use:
            found.append(definition)
            # Facts have no branches, but an assignment no deeper than the use is on the way to it.
            if code.indentation(definition.start) <= code.indentation(use):
                break
    return tuple(found) or definitions


def _function_around(code: Code, offset: int) -> int:
    return next(index for index, scope in code.scopes_around(offset) if scope.kind != ScopeKind.BLOCK)


def _seen_from(value: Value, receiver: Value) -> Value:
    """A member's value for one receiver, which is what `self` in that member is."""
    if isinstance(receiver, This):
        receiver = This(receiver.type, False)
    if isinstance(value, Function):
        return value._replace(receiver=receiver)
    return receiver if isinstance(value, This) and receiver else value


def values_of(project: Project, found: Resolution) -> Values:
    definitions = [definition for definition in found.definitions if definition.start >= 0]
    # A stated type overrules what is assigned.
    typed = [
        definition
        for definition in definitions
        if Link.TYPE in project[definition.file].links_of(definition.start)
    ]
    values = [_of_definition(project, definition) for definition in typed or definitions]
    if len(typed) < len(definitions) and typed:
        values += [
            _of_definition(project, definition)
            for definition in definitions
            if opens_type(project, definition)
        ]
    return _union([*values, found.values, () if found.complete or found.values else UNKNOWN])


def opens_type(project: Project, definition: Definition) -> bool:
    code = project[definition.file]
    scope = code.scope_named(definition.start)
    return scope is not None and code.scope(scope).kind <= ScopeKind.TYPE


@memoized(UNKNOWN)
def _of_definition(project: Project, definition: Definition) -> Values:
    file, code = definition.file, project[definition.file]
    links, scope = code.links_of(definition.start), code.scope_named(definition.start)
    if scope is not None:
        if Link.VALUE in links and Link.TYPE not in links:
            values = _any_of(project, file, links[Link.VALUE])
            # A named type keeps its own members, as well as those of what it stands for.
            return (TypeScope(file, scope), *values) if code.scope(scope).kind == ScopeKind.TYPE else values
        return _of_scope(project, file, scope)
    stated = _any_of(project, file, links.get(Link.TYPE, ()))
    if stated != UNKNOWN:
        return stated
    if Link.ITEMS in links:
        return _elements(_any_of(project, file, links[Link.ITEMS]))
    if Link.LOCAL in links and Link.MEMBER in links:
        found = lookup.resolve(project, file, definition.start)
        return values_of(project, found._replace(definitions=tuple(set(found.definitions) - {definition})))
    return _any_of(project, file, links.get(Link.VALUE, ()))


def _of_scope(project: Project, file: int, scope: int) -> Values:
    kind = project[file].scope(scope).kind
    if kind == ScopeKind.PROPERTY:
        return _returned(project, file, scope)
    if kind == ScopeKind.BLOCK:
        return UNKNOWN
    return (Function(file, scope) if kind == ScopeKind.FUNCTION else TypeScope(file, scope),)


@memoized(UNKNOWN)
def _returned(project: Project, file: int, index: int) -> Values:
    code = project[file]
    scope = code.scope(index)
    links = code.links_of(scope.name) if scope.name >= 0 else code.links(scope.start, scope.end)
    stated = _any_of(project, file, links.get(Link.TYPE, ()))
    return stated if stated != UNKNOWN else _any_of(project, file, code.spans_in(index, Link.RETURN))


def _result(project: Project, callee: Value) -> Values:
    if isinstance(callee, Function):
        values = _returned(project, callee.file, callee.scope)
        code = project[callee.file]
        if (
            values == UNKNOWN
            and "prototype" in code.language.constructors
            and _is_capitalised(code.name(code.scope(callee.scope).name))
        ):
            return (TypeScope(callee.file, callee.scope),)
        return tuple(_seen_from(value, callee.receiver) for value in values)
    if isinstance(callee, Module):
        files = modules.files_of(project, *callee)
        if files:
            values = values_of(project, modules.exported(project, files[0], modules.DEFAULT))
            return _union(_result(project, value) for value in values if not isinstance(value, Module))
        callee = External(callee.imported.module)
    if isinstance(callee, External):
        if callee.elements:
            # A method of a collection gives its items, or another collection of them.
            return (External(elements=callee.elements),)
        return (External(),) if _is_capitalised(callee.origin.rpartition(".")[2]) else UNKNOWN
    return (callee,)


def _is_capitalised(name: str) -> bool:
    """By convention only a constructor's name is."""
    return name[:1].isupper()


def _generic(project: Project, file: int, inner: list[Span], arguments: list[Span]) -> Values:
    code = project[file]
    head = code.head(inner[0]) if inner else None
    if head is not None and code.name(head) in code.language.wrapper_types:
        return _any_of(project, file, arguments)
    values = _any_of(project, file, inner) if inner else (External(),)
    if head is not None and _is_instance(project, file, head, inner[0]):
        return _elements(values)
    last = evaluate(project, file, max(arguments)) if arguments else ()
    elements = tuple(value for value in last if value)
    return tuple(External(elements=elements) if _is_external(value) else value for value in values)


def _is_external(value: Value) -> bool:
    return isinstance(value, External | Module)


def _is_instance(project: Project, file: int, head: int, span: Span) -> bool:
    """Tells `items[0]` from `List[T]` where they are written alike."""
    code = project[file]
    if head + len(code.name(head)) != span[1]:
        return True
    found = lookup.resolve(project, file, head)
    if any(isinstance(value, This) for value in found.values):
        return True
    return bool(found.definitions) and not any(
        definition.start >= 0 and opens_type(project, definition) for definition in found.definitions
    )


def _elements(collections: Values) -> Values:
    return _union(
        value.elements or UNKNOWN if isinstance(value, External) else UNKNOWN for value in collections
    )
