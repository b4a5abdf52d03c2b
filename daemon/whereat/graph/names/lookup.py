"""Resolves the name at a place.

A member is looked up in the value of its receiver. Any other name is looked for in the scopes around it, from
the innermost out, and then in other files. What is found is narrowed to the sort that the use can mean, and
to the overload that its arguments fit. The modules of this package need each other, as names and types do.
"""

from whereat.analysis.facts import Link, ScopeKind, Span
from whereat.graph.names import (
    addresses,
    conventions,
    expectations,
    extensions,
    inference,
    keys,
    members,
    modules,
    overloads,
    signatures,
    sorts,
)
from whereat.graph.names.code import Code
from whereat.graph.names.model import (
    UNRESOLVED,
    Definition,
    Function,
    Resolution,
    This,
    TypeScope,
    Values,
    as_owner,
    merge,
    type_of,
)
from whereat.graph.names.project import Project, memoized
from whereat.graph.names.scopes import NO_SCOPE, Binding, Scope
from whereat.graph.names.tables import Links


@memoized(UNRESOLVED)
def resolve(project: Project, file: int, start: int) -> Resolution:
    code, found = project[file], _resolve(project, file, start)
    if code.language.grammar or max(code.links_of(start), default=0) >= Link.VARIABLE:
        return found
    # Patterns miss some of what binds a name, so what they lead to is never certain.
    return found._replace(likely=True, complete=False)


def _resolve(project: Project, file: int, start: int) -> Resolution:
    code = project[file]
    if code.language.addresses:
        return addresses.resolve(project, file, start, code.language.addresses)
    name = code.name(start)
    if start in code.import_at and start != _path_start(code, start):
        found = modules.imported(project, file, code.import_at[start])
        return _as_used(project, file, start, name, found)
    links = code.links(start, start + len(name))
    if Link.EXPORT in links:
        return merge([of_expression(project, file, value) for value in links[Link.EXPORT]])
    if links and max(links) >= Link.OUTER:
        found = _of_binder(project, file, start, name, links)
        return conventions.with_provider(project, file, found) if Link.INJECTED in links else found
    if path := code.module_path_around(start):
        return modules.path_part(project, file, path, start)
    if Link.SHORTHAND in links:
        field = (
            keys.resolve(project, file, start, name, links[Link.KEY])
            if Link.KEY in links
            else expectations.field_of_literal(project, file, start)
        )
        variable = in_scope(project, file, start, name)
        return variable._replace(definitions=variable.definitions + field.definitions)
    if Link.KEY in links and Link.MEMBER not in links:
        return keys.resolve(project, file, start, name, links[Link.KEY])
    found = _of_use(project, file, start, name, links)
    if not found.definitions or Link.ANNOTATION in links:
        in_any_case = project.spellings(name) if code.language.ignores_case else ()
        spellings = (*code.rules.spellings(code, start, name), *in_any_case)
        others = (_of_use(project, file, start, other, links) for other in spellings)
        found = next((other for other in others if other.definitions), found)
    found = conventions.applied(project, file, start, name, links, found)
    return _as_used(project, file, start, name, found)


def _of_use(project: Project, file: int, start: int, name: str, links: Links) -> Resolution:
    return (
        of_member(project, file, start, name)
        if Link.MEMBER in links
        else in_scope(project, file, start, name)
    )


def _as_used(project: Project, file: int, start: int, name: str, found: Resolution) -> Resolution:
    """Adds what a call runs without naming it, and leaves out the overloads that it cannot mean."""
    code = project[file]
    if not code.language.overloads:
        return found
    if not found.definitions:
        this = next((value for value in found.values if isinstance(value, This)), None)
        if this is None or (given := signatures.arguments_of(code, start)) is None:
            return found
        made = members.bases(project, this.type)[:1] if this.is_super else (this.type,)
        return overloads.with_constructor(project, file, given, found, made)
    first = found.definitions[0]
    if (
        not code.language.calls_skip_variables
        and project[first.file].defines_variable(first.start)
        and code.is_called(start, name)
    ):
        values = inference.values_of(project, found)
        operators = (
            members.declared(project, each, operator)
            for each in values
            for operator in code.rules.call_operators
        )
        return found._replace(
            definitions=found.definitions + tuple(each for one in operators for each in one.definitions)
        )
    return overloads.choose(project, file, start, found)


def of_expression(project: Project, file: int, span: Span) -> Resolution:
    """What an expression that is passed on under another name refers to."""
    code = project[file]
    inner = code.wrapped(span)
    start = code.exported_name(inner)
    if start is not None and (start in code.headers or inner[0] in (start, code.expression_of(start)[0])):
        found = resolve(project, file, start)
        if inner == span:
            return found
        values = inference.values_of(project, found)
        if all(isinstance(value, Function | TypeScope) for value in values) and not _makes_instance(
            project, file, span
        ):
            return found._replace(likely=True, complete=False)
    return Resolution(values=inference.evaluate(project, file, span))


def _makes_instance(project: Project, file: int, call: Span) -> bool:
    return any(map(type_of, inference.any_of(project, file, project[file].links(*call).get(Link.CALL, ()))))


def _path_start(code: Code, start: int) -> int | None:
    """An import of a whole module has its place at the path's first name, which means only that part."""
    path = code.module_path_around(start)
    return start if path and not code.import_at[start].name else None


def _of_binder(project: Project, file: int, start: int, name: str, links: Links) -> Resolution:
    itself = Resolution((Definition(file, start),))
    if Link.FIELD in links and links.get(Link.MEMBER):
        found = of_member(project, file, start)
        return found if found.definitions else itself._replace(complete=False)
    code = project[file]
    homes = [
        (scope, bindings)
        for scope, bindings in code.bindings(name).items()
        if scope != NO_SCOPE and any(binding.start == start for binding in bindings)
    ]
    if not homes:
        return itself
    scope, bindings = homes[0]
    if any(binding.link == Link.OUTER for binding in bindings):
        found = in_scope(project, file, start, name)
        return found if found.definitions else itself
    bindings = [each for each in bindings if each.link != Link.MODULE]
    if (
        len(bindings) > 1
        and code.rules.separates_members(code)
        and (code.language.calls_skip_variables or code.scope(scope).kind <= ScopeKind.TYPE)
    ):
        sort = code.rules.sort_of(code, start)
        bindings = [each for each in bindings if code.rules.sort_of(code, each.start) == sort]
    if len(bindings) > 1 and code.language.overloads:
        own = Definition(file, start)
        is_variable = code.defines_variable(start)
        bindings = [
            each
            for each in bindings
            if code.defines_variable(each.start) == is_variable
            and overloads.same_signature(project, own, Definition(file, each.start))
        ]
    found = bound(project, file, bindings)
    if Link.LOCAL in links and Link.MEMBER in links:
        return merge([of_member(project, file, start), found])
    if Link.KEY not in links and not (code.rules.has_object_literals and Link.DEFINITION in links):
        return found
    # The key of an object literal is also the field of the type that is expected there.
    field = expectations.field_of_literal(project, file, start)
    if not field.definitions:
        return found._replace(complete=Link.KEY not in links)
    return found._replace(definitions=found.definitions + field.definitions)


def of_member(project: Project, file: int, start: int, name: str = "") -> Resolution:
    code = project[file]
    name = name or code.name(start)
    values = inference.any_of(project, file, code.links_of(start)[Link.MEMBER])
    found = sorts.as_used(project, file, start, name, members.of_values(project, values, name))
    if (
        not found.definitions
        and not any(map(type_of, values))
        and (full := modules.by_full_name(project, file, start, name)).definitions
    ):
        return full
    if not found.definitions and (code.language.overloads or code.rules.has_absolute_paths):
        extension = extensions.of_values(project, file, found.receivers, name)
        return extension if extension.definitions else found
    return found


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


def _with_destructured(project: Project, file: int, found: Resolution) -> Resolution:
    """After `const { f } = value`, `f` is the function that the value holds, as if it were imported."""
    if len(found.definitions) != 1 or found.definitions[0].file != file:
        return found
    links = (
        project[file].links_of(start := found.definitions[0].start) if found.definitions[0].start >= 0 else {}
    )
    if Link.LOCAL not in links or Link.MEMBER not in links:
        return found
    taken = of_member(project, file, start)
    functions = tuple(
        each
        for each in taken.definitions
        if each.start >= 0 and Link.DEFINITION in project[each.file].links_of(each.start) and not taken.likely
    )
    return found._replace(definitions=functions + found.definitions)


def in_scope(project: Project, file: int, start: int, name: str) -> Resolution:
    """What a bare name would mean at a place."""
    code = project[file]
    language, rules, table = code.language, code.rules, code.bindings(name)
    is_this = name in language.self_names or name in language.super_names
    if is_this and (this := this_at(project, file, start, name)):
        return Resolution(values=this)
    if (unscoped := rules.unscoped_binding(code, start, name)) is not None:
        return Resolution((Definition(file, unscoped),))
    direct, complete = True, True
    later: list[Binding] = []
    for index, scope in code.scopes_around(start):
        if not rules.sees_scope(scope, start):
            continue
        bindings = table.get(index, [])
        if bindings and scope.kind == ScopeKind.TYPE:
            bindings = rules.visible_in_type(code, bindings, direct)
        bindings = bindings and rules.fitting(code, scope, bindings, start)
        if bindings and all(each.link != Link.OUTER for each in bindings):
            if not direct or any(rules.in_force(code, scope, each, start) for each in bindings):
                found = sorts.as_used(project, file, start, name, bound(project, file, bindings))
                if rules.has_object_literals:
                    found = _with_destructured(project, file, found)
                return modules.with_definitions(project, file, name, found)
            later = later or bindings
        if name in rules.implicit_parameters and (values := _implicit(project, file, index, name)):
            return Resolution(values=values, complete=False)
        if language.implicit_self and index:
            types = _types_opened(project, file, index, scope, start)
            found = members.of_values(project, types, name) if types else UNRESOLVED
            found = sorts.as_used(project, file, start, name, found)
            if found.definitions and not _yields_to_type(project, found.definitions[0], file, start):
                return found
            if name in language.constructors and rules.modules_are_types and types:
                return Resolution(complete=False, receivers=types)
            complete &= None not in types
        direct &= not scope.is_function
    found = modules.unbound(project, file, start, name)
    if not found.definitions and later:
        return bound(project, file, later)
    return found if complete or found.definitions else UNRESOLVED


def _implicit(project: Project, file: int, index: int, name: str) -> Values:
    """The value of `it` or `$0`, if a scope is the lambda that has it."""
    code = project[file]
    scope = code.scope(index)
    span = scope.start, scope.end
    if scope.name >= 0 or not code.around(span) or signatures.parameters(code, index):
        return ()
    if expectations.receiver_in(project, file, span):
        return ()
    names = code.rules.implicit_parameters
    count = 1 + max(at for at, each in enumerate(names) if each in code.spelling(span))
    return expectations.passed(project, file, span, names.index(name), count)


def _yields_to_type(project: Project, member: Definition, file: int, use: int) -> bool:
    """A constructor has the name of its type, and a field may have. Neither hides the type."""
    if member.start < 0 or inference.opens_type(project, member):
        return False
    code, home = project[file], project[member.file]
    name = code.name(use)
    if home.container(member.start)[-1:] == [name] or code.is_in_type(use):
        return True
    return code.is_called(use, name) and home.is_named_as_its_type(member.start)


def _types_opened(project: Project, file: int, index: int, scope: Scope, use: int) -> Values:
    """The types or the namespace whose members a scope sees."""
    code = project[file]
    if owner := code.owner(scope):
        return () if owner[0] <= use < owner[1] else inference.evaluate(project, file, owner)
    if scope.kind == ScopeKind.TYPE or (scope.kind == ScopeKind.NAMESPACE and code.rules.modules_are_types):
        # The arguments of `new Base(x) { ... }` are outside the type.
        return (TypeScope(file, index),) if scope.name >= 0 or use >= scope.body else ()
    return expectations.receiver_in(project, file, (scope.start, scope.end)) if scope.name < 0 else ()


def this_at(project: Project, file: int, start: int, name: str) -> Values:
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
        is_type = scope.kind == ScopeKind.TYPE or (
            scope.kind == ScopeKind.NAMESPACE and code.rules.modules_are_types
        )
        if owner and not owner[0] <= start < owner[1]:
            types = inference.evaluate(project, file, owner)
        elif is_type and (scope.name >= 0 or in_method):
            types = (TypeScope(file, index),)
        else:
            if scope.is_function:
                in_method = scope.name >= 0
                if not in_method and (
                    lent := expectations.receiver_in(project, file, (scope.start, scope.end))
                ):
                    return lent
            continue
        is_super = name in code.language.super_names
        return tuple(This(body, is_super) if (body := as_owner(value)) else value for value in types)
    return ()
