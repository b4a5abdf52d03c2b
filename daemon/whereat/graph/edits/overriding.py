"""Which members of one name stand for each other: overrides, implementations, and what they override."""

import re

from whereat.analysis.facts import Link
from whereat.graph.names import members, overloads, structural, targets
from whereat.graph.names.model import Definition, External, TypeScope
from whereat.graph.names.project import Project, memoized
from whereat.graph.references import NO_SYMBOL, Navigator, Target
from whereat.store.view import Located, View

_EARLIER_CODE = re.compile(r"[{};](?![^()]*\))")
_OVERRIDE_MARK = re.compile(r"\b[Oo]verride\b")
# The supertypes that call nothing of a subtype's.
_INERT_BASES = ("object", "Object", "ABC", "Generic", "Protocol", "NamedTuple", "TypedDict")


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
    above = (each for body in holders for each in members.ancestors(project, body) or _enum_of(project, body))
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


def _enum_of(project: Project, body: TypeScope) -> tuple[TypeScope, ...]:
    """The body of an enum's constant is a subtype of the enum, and does not say so."""
    code = project[body.file]
    own = code.scope(body.scope)
    if own.name >= 0 or not code.language.overloads or members.bases(project, body):
        return ()
    index, around = next(each for each in code.scopes_around(own.start) if each[0] != body.scope)
    named = targets.definitions_of(project, (Definition(body.file, around.name),)) if around.name >= 0 else []
    if not named or named[0].symbol.kind != "enum":
        return ()
    return TypeScope(body.file, index), *members.ancestors(project, TypeScope(body.file, index))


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


def overrides_unknown(project: Project, member: Definition) -> bool:
    """Whether a member says that it overrides or implements something, and that is not found."""
    located, code = targets.definitions_of(project, (member,))[0], project[member.file]
    if located.ordinal == NO_SYMBOL:
        return False
    around = next(scope for _, scope in code.scopes_around(member.start) if scope.name != member.start)
    header = project.view.text(member.file)[around.start : member.start].partition("{")[0]
    is_of_trait = code.language.family == "rust" and code.owner(around) and re.search(r"\bfor\b", header)
    return bool(is_of_trait or says_override(project.view, located)) and not parents(project, member)


def may_satisfy_interface(project: Project, located: Located) -> bool:
    """Go's types implement a library's interfaces without saying so, by their exported methods."""
    symbol = located.symbol
    return project.family(located.file) == "go" and symbol.kind == "method" and symbol.name[0].isupper()


def has_outside_base(project: Project, body: TypeScope) -> bool:
    """Whether a supertype that the repository does not define may call this type's members."""
    bases = (
        base for each in (body, *members.ancestors(project, body)) for base in members.bases(project, each)
    )
    return any(
        not isinstance(base, TypeScope)
        and not (isinstance(base, External) and base.origin.rpartition(".")[2] in _INERT_BASES)
        for base in bases
    )


def says_override(view: View, located: Located) -> bool:
    after = located.symbol.signature.rpartition(")")[2]
    return bool(_OVERRIDE_MARK.search(f"{preamble(view, located)} {after}"))
