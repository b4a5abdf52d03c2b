"""The members of types, wherever they are written, and the order in which a type inherits them."""

from whereat.analysis.facts import Link, ScopeKind, Span
from whereat.graph.names import inference, lookup, modules
from whereat.graph.names.model import (
    NOTHING,
    Body,
    Function,
    Meaning,
    Module,
    Outside,
    Site,
    This,
    Value,
    Values,
    as_owner,
    either,
    type_of,
)
from whereat.graph.names.project import Project, remembered


def of_values(project: Project, values: Values, name: str) -> Meaning:
    """What `receiver.name` means, where the receiver is one of some values."""
    each = [_of_value(project, value, name) for value in values]
    found = either(each)
    several = len({meaning.sites for meaning in each if meaning.sites}) > 1
    return Meaning(found.sites, found.values, found.likely or several, found.complete, values)


def _of_value(project: Project, value: Value, name: str) -> Meaning:
    if isinstance(value, Module):
        return modules.member(project, value, name)
    if isinstance(value, Outside):
        held = of_values(project, value.elements, name) if value.elements else NOTHING
        if held.sites and name not in project[held.sites[0].file].language.builtin_members:
            # Pointers, futures and context managers of all sorts stand for what they hold.
            return held._replace(likely=True, complete=False)
        origin = value.origin and f"{value.origin}.{name}"
        return Meaning(values=(Outside(origin, value.elements),), complete=value.literal)
    if isinstance(value, Function):
        return _written_outside(project, Body(value.file, value.scope), name)
    if value is None:
        return NOTHING
    if isinstance(value, This):
        return _inherited(project, value.type, name, value.is_super)
    return _inherited(project, value, name, False)


@remembered(NOTHING)
def _inherited(project: Project, body: Body, name: str, bases_only: bool) -> Meaning:
    if not bases_only and (found := own(project, body, name)).found:
        return found
    for ancestor in ancestors(project, body):
        if (found := own(project, ancestor, name)).found:
            return found
    return NOTHING


@remembered(NOTHING)
def own(project: Project, body: Body, name: str) -> Meaning:
    """A member that a type does not inherit."""
    code = project[body.file]
    scope = code.scope(body.scope)
    bindings = code.bindings(name).get(body.scope, []) if scope.kind <= ScopeKind.TYPE else []
    # The locals of a named type are its type parameters.
    bindings = [each for each in bindings if each.link != Link.LOCAL or each.start >= scope.body]
    found = [lookup.bound(project, body.file, bindings)] if bindings else []
    only_declared = all(each.link == Link.DECLARATION for each in bindings)
    if only_declared and (outside := _written_outside(project, body, name)).sites:
        found.append(outside)
    if not found and code.scope(body.scope).kind == ScopeKind.NAMESPACE:
        return lookup.in_scope(project, body.file, code.scope(body.scope).end - 1, name)._replace(
            likely=True, complete=False, values=()
        )
    return either(found)


def _written_outside(project: Project, body: Body, name: str) -> Meaning:
    """Members in `impl` blocks, in other parts of the type, or with a receiver of the type."""
    code = project[body.file]
    if code.language.explicit_imports:
        return NOTHING
    type_name = code.name(code.scope(body.scope).name)
    sites = []
    for located in project.symbols(name):
        container = located.symbol.container.rpartition(".")[2]
        fits = container == type_name if type_name else container and located.file == body.file
        if (
            fits
            and (site := project.site(located))
            and not set(parts(project, body)).isdisjoint(holders(project, site))
        ):
            sites.append(site)
    return Meaning(tuple(sites)) if sites else NOTHING


@remembered(())
def holders(project: Project, site: Site) -> tuple[Body, ...]:
    """The type or namespace that a definition is a member of."""
    if site.start < 0:
        return ()
    code = project[site.file]
    links = code.links_of(site.start)
    if Link.OWNER in links:
        return _owners(project, site.file, links[Link.OWNER][0])
    for index, scope in code.scopes_around(site.start):
        if scope.name != site.start and (scope.kind == ScopeKind.TYPE or Link.FIELD not in links):
            is_holder = scope.kind in (ScopeKind.TYPE, ScopeKind.NAMESPACE)
            return _extended(project, Body(site.file, index)) if is_holder else ()
    return ()


def type_around(project: Project, file: int, offset: int) -> tuple[Body, ...]:
    around = (index for index, scope in project[file].scopes_around(offset) if scope.kind == ScopeKind.TYPE)
    return _extended(project, Body(file, next(around, 0)))


def _extended(project: Project, body: Body) -> tuple[Body, ...]:
    """The type that a block adds to, or the block itself."""
    scope = project[body.file].scope(body.scope)
    owner = project[body.file].owner(scope) if scope.name < 0 else None
    return _owners(project, body.file, owner) if owner else (body,)


def _owners(project: Project, file: int, owner: Span) -> tuple[Body, ...]:
    return tuple(filter(None, map(as_owner, inference.evaluate(project, file, owner))))


@remembered(())
def parts(project: Project, body: Body) -> tuple[Body, ...]:
    """All that make up a type or namespace that is written in several places."""
    code = project[body.file]
    start = code.scope(body.scope).name
    if start < 0 or code.language.explicit_imports:
        return (body,)
    sites = (
        *lookup.meaning(project, body.file, start).sites,
        *modules.peers_of(project, Site(body.file, start)).sites,
    )
    scopes = ((site.file, project[site.file].scope_named(site.start)) for site in sites if site.start >= 0)
    return tuple(dict.fromkeys([body, *(Body(file, scope) for file, scope in scopes if scope is not None)]))


@remembered(())
def bases(project: Project, body: Body) -> Values:
    """The direct supertypes, in the order written."""
    found: list[Value] = []
    for part in (*parts(project, body), *_extensions(project, body)):
        for span in project[part.file].spans_in(part.scope, Link.BASE):
            found += inference.evaluate(project, part.file, span)
    return tuple(dict.fromkeys(type_of(value) or value for value in found))


def _extensions(project: Project, body: Body) -> list[Body]:
    """The blocks in a type's own file that add to it."""
    code = project[body.file]
    return [
        Body(body.file, scope)
        for span, owner in code.rows(Link.OWNER)
        for scope in code.scopes_spanning(span)
        if body in inference.evaluate(project, body.file, owner)
    ]


@remembered(())
def ancestors(project: Project, body: Body) -> tuple[Body, ...]:
    """Nearest first. A base that several others share comes after all of them."""
    order: dict[Body, None] = {}
    for base in bases(project, body):
        if isinstance(base, Body):
            for each in (base, *ancestors(project, base)):
                order.pop(each, None)
                order[each] = None
    order.pop(body, None)
    return tuple(order)


def has_outside_base(project: Project, body: Body) -> bool:
    lineage = (body, *ancestors(project, body))
    outside = (base for each in lineage for base in bases(project, each) if not isinstance(base, Body))
    return next(outside, body) is not body
