"""Which members of one name stand for each other: overrides, implementations, and what they override."""

import re

from whereat.analysis.facts import Link
from whereat.graph.names import members, overloads, structural, targets
from whereat.graph.names.model import Definition, TypeScope
from whereat.graph.names.project import Project, memoized
from whereat.graph.references import NO_SYMBOL, Navigator, Target
from whereat.store.view import Located, View

_EARLIER_CODE = re.compile(r"[{};](?![^()]*\))")
_OVERRIDE_MARK = re.compile(r"\b[Oo]verride\b")


def homonyms(project: Project, definition: Definition) -> list[Definition]:
    """The other members of types that have this one's name, in its family of languages."""
    name, family = project[definition.file].name(definition.start), project.family(definition.file)
    symbols = (each for each in project.symbols(name) if project.family(each.file) == family)
    return [
        other
        for other in filter(None, map(project.definition, symbols))
        if other != definition and members.declaring_types(project, other)
    ]


def twins(project: Project, definition: Definition) -> list[Definition]:
    """The definitions in other files that have the same full name, where names are shared with no import."""
    code = project[definition.file]
    located = targets.definitions_of(project, (definition,))[0]
    if code.language.visibility == "file" or located.ordinal == NO_SYMBOL:
        return []

    def home(file: int, start: int) -> object:
        folder = project.path(file).rpartition("/")[0] if code.language.visibility == "folder" else ""
        own = file if Link.PRIVATE in project[file].links_of(start) else None
        return project.family(file), project[file].facts.package, folder, own

    named = (each for each in project.symbols(located.symbol.name) if each.file != definition.file)
    others = (project.definition(each) for each in named if each.symbol.container == located.symbol.container)
    return [each for each in others if each and home(*each) == home(*definition)]


@memoized(())
def parents(project: Project, member: Definition) -> tuple[Definition, ...]:
    """What a member overrides or implements, at any distance."""
    code, holders = project[member.file], members.declaring_types(project, member)
    if not holders:
        return ()
    above = (each for body in holders for each in members.ancestors(project, body))
    found = [
        other
        for body in above
        for other in members.own(project, body, code.name(member.start)).definitions
        if (code.rules.has_overriding or structural.requirements(project, body))
        and overloads.can_override(project, member, other)
    ]
    required = _required(project, code.name(member.start), code.language.family)
    found += (each for each in required if each != member and structural.implements(project, member, each))
    return tuple(dict.fromkeys(found))


@memoized(())
def _required(project: Project, name: str, family: str) -> tuple[Definition, ...]:
    """The methods of a name in interfaces that a type satisfies without saying so."""
    symbols = (each for each in project.symbols(name) if project.family(each.file) == family)
    return tuple(
        each
        for each in filter(None, map(project.definition, symbols))
        if any(structural.requirements(project, body) for body in members.declaring_types(project, each))
    )


def children(project: Project, member: Definition) -> list[Definition]:
    """What overrides or implements a member, at any distance."""
    if not members.declaring_types(project, member):
        return []
    return [other for other in homonyms(project, member) if member in parents(project, other)]


def relatives(navigator: Navigator, member: Definition) -> list[Definition]:
    """Its parents and children, and what a subtype inherits beside it, as from a mixin or an interface."""
    project = navigator.project
    holders = members.declaring_types(project, member)
    if not holders:
        return []
    found = [*parents(project, member), *children(project, member)]
    others = [each for each in homonyms(project, member) if each not in found]
    if others and not parents(project, member) and project[member.file].rules.has_overriding:
        below = (each for body in holders for each in subtypes(navigator, body))
        beside = {above for each in below for above in members.ancestors(project, each)}
        found += (
            each
            for each in others
            if not beside.isdisjoint(members.declaring_types(project, each))
            and overloads.can_override(project, member, each)
        )
    return found


def subtypes(navigator: Navigator, body: TypeScope) -> list[TypeScope]:
    """At any distance."""
    project = navigator.project
    start = project[body.file].scope(body.scope).name
    below = navigator.implementations(target_of(project, Definition(body.file, start))) if start >= 0 else []
    return [
        TypeScope(each.file, scope)
        for each in filter(None, map(project.definition, below))
        if (scope := project[each.file].scope_named(each.start)) is not None
    ]


def target_of(project: Project, definition: Definition) -> Target:
    """This definition alone, without the others that bind its name in its scope."""
    name = project[definition.file].name(definition.start)
    return Target(name, targets.definitions_of(project, (definition,)), frozenset({definition}))


def preamble(view: View, located: Located) -> str:
    """The decorators, modifiers and keywords before a definition's name."""
    symbol, lines = located.symbol, view.lines(located.file)
    # Another definition may come before it on its line.
    own = _EARLIER_CODE.split(lines[symbol.line - 1][: symbol.column - 1])[-1]
    return "\n".join([*lines[symbol.first_line - 1 : symbol.line - 1], own])


def says_override(view: View, located: Located) -> bool:
    after = located.symbol.signature.rpartition(")")[2]
    return bool(_OVERRIDE_MARK.search(f"{preamble(view, located)} {after}"))
