"""Types that are subtypes without saying so: of Go's interfaces, and of Python's protocols.

A type satisfies such an interface if it has each of its methods, with as many parameters, and with the same
types where both sides state them. The candidates are the types that define a method of one of those names.
"""

from whereat.analysis.facts import Link
from whereat.graph.names import assignability, calls, members, modules, overloads, signatures
from whereat.graph.names.model import Definition, External, Parts, Resolution, TypeScope, type_of
from whereat.graph.names.project import Project, memoized


@memoized(())
def requirements(project: Project, body: TypeScope) -> tuple[Definition, ...]:
    """The methods of a structural type, inherited ones too. Empty for any other type."""
    code = project[body.file]
    external = [
        path[-1] for path in modules.origins(project, Resolution(values=members.bases(project, body)))
    ]
    # Asked first, since what has read all of a type's methods is dropped whenever it gains one.
    if not code.rules.is_structural("interface", external):
        return ()
    own = members.methods(project, body)
    # An interface is the one type whose methods are all prototypes.
    is_interface = all(Link.DECLARATION in code.links_of(each.start) for each in own) and not code.spans_in(
        body.scope, Link.FIELD
    )
    if not code.rules.is_structural("interface" if is_interface else "", external):
        return ()
    return (
        *own,
        *(each for above in members.ancestors(project, body) for each in members.methods(project, above)),
    )


@memoized(False)
def satisfies(project: Project, body: TypeScope, interface: TypeScope) -> bool:
    required = requirements(project, interface)
    for wanted in required:
        name = project[wanted.file].name(wanted.start)
        found = members.declared(project, body, name).definitions
        if not (
            any(_agree(project, wanted, each) for each in found)
            if found
            else _may_inherit(project, body, wanted)
        ):
            return False
    return bool(required)


def _may_inherit(project: Project, body: TypeScope, wanted: Definition) -> bool:
    """Whether a library's type that is embedded could have a method."""
    code, home = project[body.file], project[wanted.file]
    if not code.rules.embeds_bases:
        return False
    name, known = home.name(wanted.start), code.language.library.methods
    bases = (
        base for each in (body, *members.ancestors(project, body)) for base in members.bases(project, each)
    )
    origins = (base.origin if isinstance(base, External) else "" for base in bases if not type_of(base))
    if not any(name in known.get(origin, (name,)) for origin in origins):
        return False
    # A library knows none of the repository's types.
    scope = home.function_named(wanted.start)
    if scope is None:
        return True
    stated = [
        calls.type_of_parameter(project, wanted.file, each) for each in signatures.parameters(home, scope)
    ]
    for result in calls.stated_result(project, wanted.file, scope):
        stated += result.parts if isinstance(result, Parts) else [(result,)]
    return not any(type_of(values[-1]) for values in stated)


def _agree(project: Project, wanted: Definition, found: Definition) -> bool:
    theirs, mine = project[wanted.file], project[found.file]
    if theirs.language.duck_typed:
        return True
    scopes = theirs.function_named(wanted.start), mine.function_named(found.start)
    if scopes[0] is None or scopes[1] is None or not overloads.same_signature(project, wanted, found):
        return False
    results = (
        calls.stated_result(project, wanted.file, scopes[0]),
        calls.stated_result(project, found.file, scopes[1]),
    )
    return assignability.same_type(*results)


def implements(project: Project, method: Definition, required: Definition) -> bool:
    """Whether a call of an interface's method can run a method, also through a type that embeds its own."""
    for interface in members.declaring_types(project, required):
        if not requirements(project, interface):
            continue
        holders = members.declaring_types(project, method)
        if any(satisfies(project, body, interface) for body in holders):
            return True
        name = project[method.file].name(method.start)
        if any(
            method in members.declared(project, body, name).definitions
            for body in implementers(project, interface)
        ):
            return True
    return False


@memoized(())
def implementers(project: Project, interface: TypeScope) -> tuple[TypeScope, ...]:
    names = {project[each.file].name(each.start) for each in requirements(project, interface)}
    symbols = (
        each
        for name in sorted(names)
        for each in project.symbols(name)
        if project.family(each.file) == project.family(interface.file)
    )
    bodies = (
        body
        for each in filter(None, map(project.definition, symbols))
        for body in members.declaring_types(project, each)
    )
    return tuple(
        body for body in dict.fromkeys(bodies) if body != interface and satisfies(project, body, interface)
    )
