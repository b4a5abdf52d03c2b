"""Finds what is offered under a name that no import brings: a test's fixtures, a template's filters and tags.

A fixture is looked for in the class and the file of its test, then in the shared file of each folder above,
and last in plug-ins. A registered name holds in the whole repository.
"""

import re
from collections.abc import Iterator

from whereat.analysis.facts import Link
from whereat.analysis.languages import LANGUAGES
from whereat.graph.imports.tree import ancestors, join
from whereat.graph.names import calls, containers, inference, lookup, members, modules
from whereat.graph.names.model import UNRESOLVED, Definition, Resolution, Values, merge, union
from whereat.graph.names.project import Project, memoized


@memoized(())
def injected(project: Project, file: int, start: int) -> tuple[Definition, ...]:
    """The functions that give a parameter its value."""
    code = project[file]
    # A fixture that asks for its own name overrides one further out.
    own = {Definition(file, scope.name) for _, scope in code.scopes_around(start)}
    nearest_first = (tuple(sorted(set(each) - own)) for each in _providers(project, file, start))
    return next(filter(None, nearest_first), ())


def _providers(project: Project, file: int, start: int) -> Iterator[list[Definition]]:
    code = project[file]
    name, conventions = code.name(start), code.language.conventions
    for body in members.type_around(project, file, start):
        if body.scope:
            yield _injectable(project, members.declared(project, body, name).definitions)
    yield _in_module(project, file, name)
    for folder in ancestors(project.path(file)):
        shared = project.file_at(join(folder, conventions.shared_providers))
        if shared is not None and project.parsed(shared):
            yield _in_module(project, shared, name)
    plugins = (
        project.definition(each)
        for each in project.symbols(name)
        if each.symbol.kind == "function"
        and not re.search(conventions.private_providers, project.path(each.file))
    )
    yield _injectable(project, tuple(filter(None, plugins)))


def _in_module(project: Project, file: int, name: str) -> list[Definition]:
    code = project[file]
    rows = code.rows(Link.INJECTABLE)
    renamed = [Definition(file, means[0]) for at, means in rows if at != means and code.name(at[0]) == name]
    return renamed or _injectable(project, modules.exported(project, file, name).definitions)


def _injectable(project: Project, definitions: tuple[Definition, ...]) -> list[Definition]:
    return [each for each in definitions if Link.INJECTABLE in project[each.file].links_of(each.start)]


def injected_values(project: Project, file: int, start: int) -> Values:
    """What the providers of a parameter return, or yield."""
    found = []
    for home, name in injected(project, file, start):
        if (scope := project[home].function_named(name)) is not None:
            values = calls.returned(project, home, scope)
            yields = project[home].spans_in(scope, Link.YIELD)
            found.append(inference.any_of(project, home, yields) if yields else values)
            if yields and not any(found[-1]):
                found.append(containers.items(project, home, values))
    return union(found)


@memoized(UNRESOLVED)
def registered(project: Project, name: str, families: frozenset[str]) -> Resolution:
    """Only the files that also name a registrar are read: the name itself may be a common word."""
    naming = _registering(project, families)
    found = []
    for file in sorted(naming.intersection(project.view.files_naming(name) if naming else ())):
        if code := project.parsed(file):
            offers = (means for (start, _), means in code.rows(Link.REGISTERED) if code.name(start) == name)
            found += [lookup.of_expression(project, file, means) for means in offers]
    return merge(found)


@memoized(frozenset())
def _registering(project: Project, families: frozenset[str]) -> frozenset[int]:
    return frozenset(
        file
        for family in sorted(families)
        for registrar in LANGUAGES[family].conventions.registrars
        for file in project.view.files_naming(registrar)
        if project.family(file) == family
    )
