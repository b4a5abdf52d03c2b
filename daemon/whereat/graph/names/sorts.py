"""Tells apart members of one name: a method and a field, or those of a class and of its instances."""

from collections.abc import Iterable

from whereat.analysis.facts import Link
from whereat.graph.names import (
    inference,
    lookup,
    members,
)
from whereat.graph.names.model import (
    Definition,
    Resolution,
    type_of,
)
from whereat.graph.names.project import Project


def as_used(project: Project, file: int, start: int, name: str, found: Resolution) -> Resolution:
    """Where members of several sorts can share a name, keeps those that fit the use."""
    code = project[file]
    if not found.definitions or found.definitions[0].start < 0 or not code.rules.separates_members(code):
        return found
    if len(found.definitions) == 1 and not found.receivers:
        return found
    if name != code.name(start):
        return found

    def of_sort(definitions: Iterable[Definition], sort: str) -> list[Definition]:
        named = (each for each in definitions if each.start >= 0)
        return [each for each in named if code.rules.has_sort(project[each.file], each.start, sort)]

    for sort in code.rules.sorts_used(code, start, _is_on_type(project, file, start)):
        if fitting := of_sort(found.definitions, sort):
            return found._replace(definitions=tuple(fitting))
        inherited = (each for value in found.receivers for each in members.all_named(project, value, name))
        if hidden := of_sort(inherited, sort):
            nearest = members.declaring_types(project, hidden[0])
            fitting = [each for each in hidden if members.declaring_types(project, each) == nearest]
            return found._replace(definitions=tuple(fitting))
    is_member = found.receivers and all(map(type_of, found.receivers)) and not code.language.clauses
    return Resolution(complete=False, receivers=found.receivers) if is_member else found


def _is_on_type(project: Project, file: int, start: int) -> bool:
    """Whether a member's receiver is a type itself, and no instance of it."""
    code = project[file]
    if not code.has(Link.STATIC) and not code.links_of(start).get(Link.MEMBER):
        return False
    for receiver in code.links_of(start).get(Link.MEMBER, ()):
        last = code.last_name(receiver)
        if last is None or Link.CALL in code.links(*receiver):
            return False
        if code.name(last) not in code.language.self_names | code.language.super_names:
            return any(
                each.start >= 0 and inference.opens_type(project, each)
                for each in lookup.resolve(project, file, last).definitions
            )
    named = next((scope for _, scope in code.scopes_around(start) if scope.name >= 0), None)
    return named is not None and (
        Link.STATIC in code.links_of(named.name) or (code.rules.modules_are_types and not named.is_function)
    )
