"""The members of types, wherever they are written, and the order in which a type inherits them."""

from whereat.analysis.facts import Link, ScopeKind, Span
from whereat.graph.names import inference, lookup, modules
from whereat.graph.names.model import (
    UNRESOLVED,
    Definition,
    External,
    Function,
    Module,
    Resolution,
    This,
    TypeScope,
    Value,
    Values,
    as_owner,
    merge,
    type_of,
)
from whereat.graph.names.project import Project, memoized


def of_values(project: Project, values: Values, name: str) -> Resolution:
    """What `receiver.name` means, where the receiver is one of some values."""
    each = [_of_value(project, value, name) for value in values]
    found = merge(each)
    several = len({one.definitions for one in each if one.definitions}) > 1
    return Resolution(found.definitions, found.values, found.likely or several, found.complete, values)


def _of_value(project: Project, value: Value, name: str) -> Resolution:
    if isinstance(value, Module):
        return modules.member(project, value, name)
    if isinstance(value, External):
        held = of_values(project, value.elements, name) if value.elements else UNRESOLVED
        if held.definitions and name not in project[held.definitions[0].file].language.builtin_members:
            # Pointers, futures and context managers of all sorts stand for what they hold.
            return held._replace(likely=True, complete=False)
        origin = value.origin and f"{value.origin}.{name}"
        return Resolution(values=(External(origin, value.elements),), complete=value.literal)
    if isinstance(value, Function):
        return _written_outside(project, TypeScope(value.file, value.scope), name)
    if value is None:
        return UNRESOLVED
    if isinstance(value, This):
        return _inherited(project, value.type, name, value.is_super)
    return _inherited(project, value, name, False)


@memoized(UNRESOLVED)
def _inherited(project: Project, body: TypeScope, name: str, bases_only: bool) -> Resolution:
    if not bases_only and (found := own(project, body, name)).found:
        return found
    for ancestor in ancestors(project, body):
        if (found := own(project, ancestor, name)).found:
            return found
    return UNRESOLVED


@memoized(UNRESOLVED)
def own(project: Project, body: TypeScope, name: str) -> Resolution:
    """A member that a type does not inherit."""
    code = project[body.file]
    scope = code.scope(body.scope)
    bindings = code.bindings(name).get(body.scope, []) if scope.kind <= ScopeKind.TYPE else []
    # The locals of a named type are its type parameters.
    bindings = [each for each in bindings if each.link != Link.LOCAL or each.start >= scope.body]
    found = [lookup.bound(project, body.file, bindings)] if bindings else []
    only_declared = all(each.link == Link.DECLARATION for each in bindings)
    if only_declared and (outside := _written_outside(project, body, name)).definitions:
        found.append(outside)
    if not found and code.scope(body.scope).kind == ScopeKind.NAMESPACE:
        return lookup.in_scope(project, body.file, code.scope(body.scope).end - 1, name)._replace(
            likely=True, complete=False, values=()
        )
    return merge(found)


def _written_outside(project: Project, body: TypeScope, name: str) -> Resolution:
    """Members in `impl` blocks, in other parts of the type, or with a receiver of the type."""
    code = project[body.file]
    if code.language.explicit_imports:
        return UNRESOLVED
    type_name = code.name(code.scope(body.scope).name)
    definitions = []
    for located in project.symbols(name):
        container = located.symbol.container.rpartition(".")[2]
        fits = container == type_name if type_name else container and located.file == body.file
        if (
            fits
            and (definition := project.definition(located))
            and not set(parts(project, body)).isdisjoint(declaring_types(project, definition))
        ):
            definitions.append(definition)
    return Resolution(tuple(definitions)) if definitions else UNRESOLVED


@memoized(())
def declaring_types(project: Project, definition: Definition) -> tuple[TypeScope, ...]:
    """The type or namespace that a definition is a member of."""
    if definition.start < 0:
        return ()
    code = project[definition.file]
    links = code.links_of(definition.start)
    if Link.OWNER in links:
        return _owners(project, definition.file, links[Link.OWNER][0])
    for index, scope in code.scopes_around(definition.start):
        if scope.name != definition.start and (scope.kind == ScopeKind.TYPE or Link.FIELD not in links):
            is_holder = scope.kind in (ScopeKind.TYPE, ScopeKind.NAMESPACE)
            return _extended(project, TypeScope(definition.file, index)) if is_holder else ()
    return ()


def type_around(project: Project, file: int, offset: int) -> tuple[TypeScope, ...]:
    around = (index for index, scope in project[file].scopes_around(offset) if scope.kind == ScopeKind.TYPE)
    return _extended(project, TypeScope(file, next(around, 0)))


def _extended(project: Project, body: TypeScope) -> tuple[TypeScope, ...]:
    """The type that a block adds to, or the block itself."""
    scope = project[body.file].scope(body.scope)
    owner = project[body.file].owner(scope) if scope.name < 0 else None
    return _owners(project, body.file, owner) if owner else (body,)


def _owners(project: Project, file: int, owner: Span) -> tuple[TypeScope, ...]:
    return tuple(filter(None, map(as_owner, inference.evaluate(project, file, owner))))


@memoized(())
def parts(project: Project, body: TypeScope) -> tuple[TypeScope, ...]:
    """All that make up a type or namespace that is written in several places."""
    code = project[body.file]
    start = code.scope(body.scope).name
    if start < 0 or code.language.explicit_imports:
        return (body,)
    definitions = (
        *lookup.resolve(project, body.file, start).definitions,
        *modules.peers_of(project, Definition(body.file, start)).definitions,
    )
    scopes = (
        (definition.file, project[definition.file].scope_named(definition.start))
        for definition in definitions
        if definition.start >= 0
    )
    return tuple(
        dict.fromkeys([body, *(TypeScope(file, scope) for file, scope in scopes if scope is not None)])
    )


@memoized(())
def bases(project: Project, body: TypeScope) -> Values:
    """The direct supertypes, in the order written."""
    found: list[Value] = []
    for part in (*parts(project, body), *_extensions(project, body)):
        for span in project[part.file].spans_in(part.scope, Link.BASE):
            found += inference.evaluate(project, part.file, span)
    return tuple(dict.fromkeys(type_of(value) or value for value in found))


def _extensions(project: Project, body: TypeScope) -> list[TypeScope]:
    """The blocks in a type's own file that add to it."""
    code = project[body.file]
    return [
        TypeScope(body.file, scope)
        for span, owner in code.rows(Link.OWNER)
        for scope in code.scopes_spanning(span)
        if body in inference.evaluate(project, body.file, owner)
    ]


@memoized(())
def ancestors(project: Project, body: TypeScope) -> tuple[TypeScope, ...]:
    """Nearest first. A base that several others share comes after all of them."""
    order: dict[TypeScope, None] = {}
    for base in bases(project, body):
        if isinstance(base, TypeScope):
            for each in (base, *ancestors(project, base)):
                order.pop(each, None)
                order[each] = None
    order.pop(body, None)
    return tuple(order)


def has_external_base(project: Project, body: TypeScope) -> bool:
    types = (body, *ancestors(project, body))
    outside = (base for each in types for base in bases(project, each) if not isinstance(base, TypeScope))
    return next(outside, body) is not body
