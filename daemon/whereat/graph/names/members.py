"""The members of types, wherever they are written, and the order in which a type inherits them.

A type's own members are what its scope binds, and the definitions elsewhere that name it as their owner. If
it has none of a name, its ancestors are asked, nearest first, and then what it can be dereferenced to.
"""

from collections.abc import Iterator

from whereat.analysis.facts import Link, ScopeKind, Span
from whereat.graph.names import containers, generics, inference, lookup, modules
from whereat.graph.names.code import Code
from whereat.graph.names.model import (
    ARRAY,
    UNRESOLVED,
    Definition,
    External,
    Function,
    Module,
    Parts,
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
    values = generics.bounded(project, values)
    each = [_of_value(project, value, name) for value in values]
    found = merge(each)
    several = len({one.definitions for one in each if one.definitions}) > 1
    return Resolution(found.definitions, found.values, found.likely or several, found.complete, values)


def _of_value(project: Project, value: Value, name: str) -> Resolution:
    if isinstance(value, Module):
        return modules.member(project, value, name)
    if isinstance(value, External):
        return _of_external(project, value, name)
    if isinstance(value, Parts):
        return Resolution(values=(External(is_member=True),))
    if isinstance(value, Function):
        return _written_outside(project, TypeScope(value.file, value.scope), name)
    found, body = declared(project, value, name), type_of(value)
    if found.found or body is None:
        return found
    pointed = containers.result_of_member(project, value, project[body.file].rules.dereferencers)
    return merge([declared(project, each, name) for each in pointed])


def _of_external(project: Project, value: External, name: str) -> Resolution:
    held = (
        of_values(project, value.elements, name) if value.elements and value.origin != ARRAY else UNRESOLVED
    )
    if held.definitions:
        home = project[held.definitions[0].file]
        if name not in home.language.builtin_members and (value.is_member or home.rules.has_proxies):
            # Pointers, futures and proxies of all sorts stand for what they hold.
            return held._replace(likely=True, complete=False)
    origin = "" if value.literal or value.origin in ("", ARRAY) else f"{value.origin}.{name}"
    return Resolution(values=(External(origin, value.arguments, is_member=True),), complete=value.literal)


def declared(project: Project, value: Value, name: str) -> Resolution:
    """A member that a value's type has or inherits."""
    body = type_of(value)
    return _inherited(project, body, name, isinstance(value, This) and value.is_super) if body else UNRESOLVED


def all_named(project: Project, value: Value, name: str) -> Iterator[Definition]:
    """The same with those that it hides or overrides, nearest first."""
    if body := type_of(value):
        skipped = isinstance(value, This) and value.is_super
        for each in (body, *ancestors(project, body))[skipped:]:
            yield from own(project, each, name).definitions


def constructors(project: Project, body: TypeScope) -> list[Definition]:
    code = project[body.file]
    names = code.rules.initializers or (code.name(code.scope(body.scope).name),)
    found = (each for name in filter(None, names) for each in own(project, body, name).definitions)
    return [each for each in found if project[each.file].function_named(each.start) is not None]


@memoized(())
def methods(project: Project, body: TypeScope) -> tuple[Definition, ...]:
    """Those that are written inside a type."""
    code = project[body.file]
    scopes = (code.scope(index) for index in code.children(body.scope))
    return tuple(
        Definition(body.file, scope.name) for scope in scopes if scope.is_function and scope.name >= 0
    )


def sole_abstract_method(project: Project, body: TypeScope) -> Function | None:
    """The method that a lambda stands for."""
    for each in (body, *ancestors(project, body)):
        code = project[each.file]
        scopes = [
            index for index in code.children(each.scope) if code.scope(index).kind == ScopeKind.FUNCTION
        ]
        if abstract := [index for index in scopes if code.scope(index).body == code.scope(index).start]:
            return Function(each.file, abstract[0]) if len(abstract) == 1 else None
    return None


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
    # A method that is written elsewhere may share its name with a field, or be one more overload.
    may_share = code.language.overloads or (
        code.rules.has_absolute_paths and all(each.is_variable for each in bindings)
    )
    only_declared = all(each.link == Link.DECLARATION for each in bindings)
    if (only_declared or may_share) and (outside := _written_outside(project, body, name)).definitions:
        found.append(outside)
    if not found and (at := _unbound_member(code, body.scope, name)) is not None:
        return (
            lookup.in_scope(project, body.file, at, name)
            if Link.SHORTHAND in code.links_of(at)
            else lookup.resolve(project, body.file, at)
        )
    if not found and scope.kind == ScopeKind.NAMESPACE and not code.rules.modules_are_types:
        return lookup.in_scope(project, body.file, code.scope(body.scope).end - 1, name)._replace(
            likely=True, complete=False, values=()
        )
    return merge(found)


def _unbound_member(code: Code, scope: int, name: str) -> int | None:
    """A member that is written as a use: the `a` of `{ a }`, or an embedded type."""
    starts: list[int | None] = []
    if code.has(Link.SHORTHAND) and code.scope(scope).name < 0:
        starts += [start for start, _ in code.spans_in(scope, Link.SHORTHAND)]
    if code.rules.embeds_bases:
        starts += [code.head(span) for span in code.spans_in(scope, Link.BASE)]
    return next((start for start in starts if start is not None and code.name(start) == name), None)


def _written_outside(project: Project, body: TypeScope, name: str) -> Resolution:
    """Members in `impl` blocks, in other parts of the type, or with a receiver of the type."""
    code = project[body.file]
    if not code.rules.is_open_world:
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


def block_of(project: Project, definition: Definition) -> tuple[TypeScope, ...]:
    """The `impl` or `extension` that a member is written in, which can name supertypes of its own."""
    code = project[definition.file]
    around = code.scopes_around(definition.start) if definition.start >= 0 else ()
    for index, scope in around:
        if scope.name != definition.start:
            return (TypeScope(definition.file, index),) if scope.name < 0 and code.owner(scope) else ()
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
    if start < 0 or not code.rules.is_open_world:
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
    return tuple(dict.fromkeys(type_of(value) or value for value in written_bases(project, body)))


@memoized(())
def written_bases(project: Project, body: TypeScope) -> Values:
    """The same with their type arguments."""
    found: list[Value] = []
    for part in (*parts(project, body), *blocks_in(project, body.file, body)):
        for span in project[part.file].spans_in(part.scope, Link.BASE):
            found += inference.evaluate(project, part.file, span)
    return tuple(dict.fromkeys(found))


def blocks_in(project: Project, file: int, body: TypeScope) -> list[TypeScope]:
    """The blocks in a file that add to a type."""
    code = project[file]
    return [
        TypeScope(file, scope)
        for span, owner in code.rows(Link.OWNER)
        for scope in code.scopes_spanning(span)
        if body in map(type_of, inference.evaluate(project, file, owner))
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
