"""What the name at a place means: by the scopes around it, or by its receiver.

This module, `members`, `modules` and `inference` need each other, as names and types do.
"""

from whereat.analysis.facts import Link, ScopeKind, Span
from whereat.graph.names import inference, members, modules
from whereat.graph.names.code import NO_SCOPE, Binding, Code, Scope
from whereat.graph.names.model import (
    UNKNOWN,
    UNRESOLVED,
    Definition,
    External,
    Function,
    Resolution,
    This,
    TypeScope,
    Values,
    as_owner,
    merge,
)
from whereat.graph.names.project import Project, memoized
from whereat.graph.names.tables import Links

_FUNCTIONS = (ScopeKind.FUNCTION, ScopeKind.PROPERTY)


@memoized(UNRESOLVED)
def resolve(project: Project, file: int, start: int) -> Resolution:
    code = project[file]
    name = code.name(start)
    if start in code.import_at and start != _path_start(code, start):
        return modules.imported(project, file, code.import_at[start])
    links = code.links(start, start + len(name))
    if Link.EXPORT in links:
        return merge([of_expression(project, file, value) for value in links[Link.EXPORT]])
    if links and max(links) >= Link.OUTER:
        return _of_binder(project, file, start, name, links)
    if path := code.module_path_around(start):
        return modules.path_part(project, file, path, start)
    if Link.MEMBER in links:
        return _of_member(project, file, start, name, links[Link.MEMBER])
    if Link.KEY in links:
        return _of_key(project, file, start, name, links[Link.KEY])
    return in_scope(project, file, start, name)


def of_expression(project: Project, file: int, span: Span) -> Resolution:
    """What an expression that is passed on under another name refers to."""
    code = project[file]
    start = code.last_name(span)
    if start is not None and span[0] in (start, *(at for at, _ in code.links_of(start).get(Link.MEMBER, ()))):
        return resolve(project, file, start)
    return Resolution(values=inference.evaluate(project, file, span))


def _path_start(code: Code, start: int) -> int | None:
    """An import of a whole module has its place at the path's first name, which means only that part."""
    path = code.module_path_around(start)
    return start if path and not code.import_at[start].name else None


def _of_binder(project: Project, file: int, start: int, name: str, links: Links) -> Resolution:
    if Link.FIELD in links and links.get(Link.MEMBER):
        found = _of_member(project, file, start, name, links[Link.MEMBER])
        return found if found.definitions else Resolution((Definition(file, start),), complete=False)
    code = project[file]
    homes = [
        bindings
        for scope, bindings in code.bindings(name).items()
        if scope != NO_SCOPE and any(binding.start == start for binding in bindings)
    ]
    if not homes:
        return Resolution((Definition(file, start),))
    bindings = homes[0]
    if any(binding.link == Link.OUTER for binding in bindings):
        found = in_scope(project, file, start, name)
        return found if found.definitions else Resolution((Definition(file, start),))
    own = next(binding for binding in bindings if binding.start == start)
    if code.language.calls_skip_variables:
        bindings = [each for each in bindings if _is_variable(each) == _is_variable(own)]
    found = bound(project, file, [each for each in bindings if each.link != Link.MODULE])
    if own.link == Link.LOCAL and Link.MEMBER in links:
        return merge([_of_member(project, file, start, name, links[Link.MEMBER]), found])
    # The key of an object literal may also be the field of the type that is expected there.
    return found._replace(complete=Link.KEY not in links)


def _of_member(project: Project, file: int, start: int, name: str, receivers: list[Span]) -> Resolution:
    values = tuple(value for span in receivers for value in inference.evaluate(project, file, span))
    found = members.of_values(project, values or UNKNOWN, name)
    return _in_role(project, file, start, name, found)


def _of_key(project: Project, file: int, start: int, name: str, receivers: list[Span]) -> Resolution:
    callee = next(iter(receivers), None) or project[file].callee_around(start)
    found = []
    for value in inference.evaluate(project, file, callee) if callee else ():
        if isinstance(value, Function):
            code = project[value.file]
            body = code.scope(value.scope).body
            parameters = [each for each in code.bindings(name).get(value.scope, ()) if each.start < body]
            found.append(bound(project, value.file, parameters) if parameters else UNRESOLVED)
        else:
            member = members.of_values(project, (value,), name)
            fields = all(_defines_variable(project, definition) for definition in member.definitions)
            found.append(member if fields else UNRESOLVED)
    return merge(found)


def _in_role(project: Project, file: int, start: int, name: str, found: Resolution) -> Resolution:
    """Where a field and a method can share a name, keeps the one that fits the use."""
    code = project[file]
    if len(found.definitions) < 2 or not code.language.calls_skip_variables:
        return found
    called = code.is_called(start, name)
    fitting = tuple(
        definition for definition in found.definitions if _defines_variable(project, definition) != called
    )
    return found._replace(definitions=fitting or found.definitions)


def _is_variable(binding: Binding) -> bool:
    return Link.LOCAL <= binding.link <= Link.FIELD


def _defines_variable(project: Project, definition: Definition) -> bool:
    return (
        definition.start >= 0
        and max(project[definition.file].links_of(definition.start), default=0) <= Link.FIELD
    )


def bound(project: Project, file: int, bindings: list[Binding]) -> Resolution:
    """What the bindings of one name in one scope mean, with imports followed."""
    return _bound(project, file, tuple(bindings))


@memoized(UNRESOLVED)
def _bound(project: Project, file: int, bindings: tuple[Binding, ...]) -> Resolution:
    code = project[file]
    own = tuple(Definition(file, each.start) for each in bindings if each.link != Link.MODULE)
    found = [Resolution(own)] if own else []
    for each in bindings:
        if each.link == Link.MODULE:
            found.append(modules.bound_by(project, file, code.import_at[each.start]))
    return merge(found)


def in_scope(project: Project, file: int, start: int, name: str) -> Resolution:
    """What a bare name would mean at a place."""
    code = project[file]
    language, table = code.language, code.bindings(name)
    is_this = name in language.self_names or name in language.super_names
    if is_this and (this := _this(project, file, start, name)):
        return Resolution(values=this)
    direct, complete = True, True
    later: list[Binding] = []
    for index, scope in code.scopes_around(start):
        if language.headers_outside and start < scope.body:
            continue
        bindings = _seen_from_inside(code, scope, table.get(index, []), direct)
        bindings = bindings and _fitting(code, scope, bindings, start)
        if bindings and all(each.link != Link.OUTER for each in bindings):
            if not direct or any(_in_force(code, scope, each, start) for each in bindings):
                found = _in_role(project, file, start, name, bound(project, file, bindings))
                return modules.with_definitions(project, file, name, found)
            later = later or bindings
        if language.implicit_self and index:
            types = _types_opened(project, file, index, scope)
            found = members.of_values(project, types, name) if types else UNRESOLVED
            if found.definitions and not _yields_to_type(project, found.definitions[0], file, start):
                return _in_role(project, file, start, name, found)
            complete &= None not in types
        direct &= scope.kind not in _FUNCTIONS
    found = modules.unbound(project, file, start, name)
    if not found.definitions and later:
        return bound(project, file, later)
    return found if complete or found.definitions else UNRESOLVED


def _seen_from_inside(code: Code, scope: Scope, bindings: list[Binding], direct: bool) -> list[Binding]:
    if scope.kind != ScopeKind.TYPE or not bindings:
        return bindings
    if code.language.headers_outside:
        # The body of such a class runs like a function's, and its methods do not see it.
        return [each for each in bindings if direct and each.link != Link.FIELD]
    # Members are found through the type, so that leaves its type parameters.
    type_parameters = (each for each in bindings if each.link in (Link.LOCAL, Link.MODULE))
    return [each for each in type_parameters if Link.KEY not in code.links_of(each.start)]


def _fitting(code: Code, scope: Scope, bindings: list[Binding], use: int) -> list[Binding]:
    """Leaves out variables where the use can only be of a function or a type."""
    others = [each for each in bindings if not _is_variable(each)]
    if code.language.calls_skip_variables and code.is_called(use, code.name(use)):
        return others if others or scope.kind != ScopeKind.FILE else bindings
    if others or code.language.headers_outside:
        return bindings
    return [] if _is_named_as_its_type(code, bindings[0].start) and code.is_in_type(use) else bindings


def _is_named_as_its_type(code: Code, start: int) -> bool:
    """As in `struct inode *inode`, `url *url.URL` or `Color Color`."""
    types = code.links_of(start).get(Link.TYPE, ())
    return any(code.name(at) == code.name(start) for span in types for at in code.names_between(*span))


def _yields_to_type(project: Project, member: Definition, file: int, use: int) -> bool:
    """A constructor has the name of its type, and a field may have. Neither hides the type."""
    if member.start < 0 or inference.opens_type(project, member):
        return False
    code, home = project[file], project[member.file]
    name = code.name(use)
    if home.container(member.start)[-1:] == [name] or code.is_in_type(use):
        return True
    return code.is_called(use, name) and _is_named_as_its_type(home, member.start)


def _in_force(code: Code, scope: Scope, binding: Binding, use: int) -> bool:
    """Whether a binding already hides those further out, at a use in its own scope."""
    runs_in_order = code.language.headers_outside and scope.kind not in _FUNCTIONS
    if binding.link == Link.VARIABLE and code.language.function_locals and not runs_in_order:
        return True
    links = code.links_of(binding.start)
    if binding.link == Link.VARIABLE or runs_in_order:
        return max((end for _, end in links.get(binding.link, ())), default=binding.start) <= use
    sources = (*links.get(Link.VALUE, ()), *links.get(Link.ITEMS, ()))
    return binding.link != Link.LOCAL or not any(start <= use < end for start, end in sources)


def _types_opened(project: Project, file: int, index: int, scope: Scope) -> Values:
    """The types or the namespace whose members a scope sees."""
    if owner := project[file].owner(scope):
        return inference.evaluate(project, file, owner)
    return (TypeScope(file, index),) if scope.kind == ScopeKind.TYPE else ()


def _this(project: Project, file: int, start: int, name: str) -> Values:
    """Empty where the name is an ordinary variable."""
    code = project[file]
    table, in_method = code.bindings(name), False
    for index, scope in code.scopes_around(start):
        for binding in table.get(index, ()):
            is_method = scope.name >= 0 and (
                code.scope(scope.parent).kind == ScopeKind.TYPE or code.owner(scope)
            )
            if binding.link != Link.MODULE and not (is_method and binding.start < scope.body):
                return ()
        owner = code.owner(scope)
        if owner and not owner[0] <= start < owner[1]:
            types = inference.evaluate(project, file, owner)
        elif scope.kind == ScopeKind.TYPE and (scope.name >= 0 or in_method):
            types = (TypeScope(file, index),)
        else:
            if scope.kind in _FUNCTIONS:
                in_method = scope.name >= 0
            continue
        is_super = name in code.language.super_names
        bodies = map(as_owner, types)
        return tuple(
            This(body, is_super) if body else External() if value else None
            for body, value in zip(bodies, types, strict=True)
        )
    return ()
