"""Definitions, references and hierarchies, as typed values."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from whereat.analysis.facts import ScopeKind
from whereat.graph import walk
from whereat.graph.edges.stored_uses import StoredUses
from whereat.graph.names import expectations, members, overloads, structural, targets
from whereat.graph.names.hierarchy import Hierarchy
from whereat.graph.names.model import WHOLE_FILE, Certainty, Definition, TypeScope
from whereat.graph.names.project import Project
from whereat.graph.names.searching import ReferenceSearch, Role, role_at
from whereat.graph.names.targets import NO_SYMBOL, Target
from whereat.store.view import Located, View

__all__ = ["NO_SYMBOL", "Calls", "Certainty", "Navigator", "Reference", "Target"]


class Reference(NamedTuple):
    file: int
    line: int
    column: int
    name: str  # As it is written there.
    certainty: Certainty
    role: Role
    start: int

    @property
    def site(self) -> walk.Site:
        return walk.Site(self.file, self.line, self.column)


class Calls(NamedTuple):
    """A caller or a callee, and the calls, which are in the caller."""

    other: Located
    sites: list[Reference]


class Navigator:
    """Answers the questions of one request about one view, whatever its filter. Not for several threads.

    `check` is called now and then, and may raise to cancel the work.
    """

    def __init__(
        self, view: View, check: Callable[[], None] = lambda: None, project: Project | None = None
    ) -> None:
        self._project = project or Project(view)
        self._check = check

    @property
    def project(self) -> Project:
        """For questions of one's own, which then share what has been resolved."""
        return self._project

    def named(self, name: str) -> Target:
        """All definitions of a name, which may be qualified."""
        return targets.named(self._project, name)

    def at(self, file: int, line: int, column: int) -> Target:
        return targets.at(self._project, file, line, column)

    def of(self, located: Located) -> Target:
        return targets.of_definitions(self._project, located.symbol.name, [located])

    def definitions(self, target: Target) -> list[Located]:
        """Prototypes count only where there is nothing else."""
        sites = zip(target.definitions, map(self._project.definition, target.definitions), strict=True)
        declared = [each for each, site in sites if site and targets.is_declaration(self._project, site)]
        full = {
            (each.symbol.name, each.symbol.container) for each in target.definitions if each not in declared
        }
        return [
            each
            for each in target.definitions
            if each not in declared or (each.symbol.name, each.symbol.container) not in full
        ]

    def references(
        self, target: Target, at_least: Certainty = Certainty.LIKELY, dispatch: bool = False
    ) -> list[Reference]:
        """In the order of paths. The headers of the target and of its overrides have the role `definition`.

        `dispatch` adds what reaches the target without naming it: uses of the methods that it overrides
        are `likely` in every language, and a call of a type counts for its constructor.
        """
        found = chain(self._uses(target, dispatch), self._constructions(target) if dispatch else ())
        wanted = sorted(each for each in found if each.certainty >= at_least)
        return list({each[:3]: each for each in wanted}.values())

    def references_of_member(self, target: Target) -> Iterator[Reference]:
        """At any certainty and in no order, with dispatch to overrides, but not to constructors."""
        return self._uses(target, dispatch=True)

    def container(self, reference: Reference) -> str:
        return ".".join(self._project[reference.file].container(reference.start))

    def enclosing(self, reference: Reference) -> Located:
        """The innermost function or type around a reference; at the top level, the file as a `module`."""
        around = self._project[reference.file].scopes_around(reference.start)
        start = next(
            (scope.name for _, scope in around if scope.name not in (-1, reference.start)), WHOLE_FILE
        )
        return targets.definitions_of(self._project, (Definition(reference.file, start),))[0]

    def callers(self, target: Target, at_least: Certainty = Certainty.LIKELY) -> list[Calls]:
        found: dict[Located, list[Reference]] = {}
        for reference in self.references(target, at_least, dispatch=True):
            if reference.role == "call":
                found.setdefault(self.enclosing(reference), []).append(reference)
        return [Calls(*pair) for pair in found.items()]

    def callees(self, target: Target, at_least: Certainty = Certainty.LIKELY) -> list[Calls]:
        found: dict[Located, list[Reference]] = {}
        for file, scope in self._bodies(target):
            code = self._project[file]
            body = code.scope(scope)
            for start in code.names_between(body.start, body.end):
                if role_at(code, start, name := code.name(start)) != "call":
                    continue
                self._check()
                callee = targets.of_name(self._project, file, start)
                call = Reference(file, *code.position(start), name, callee.certainty, "call", start)
                for each in self.definitions(callee) if callee.certainty >= at_least else ():
                    if each.ordinal != NO_SYMBOL:
                        found.setdefault(each, []).append(call)
        return [Calls(*pair) for pair in found.items()]

    def supertypes(self, target: Target) -> list[Located]:
        """Those that the repository defines."""
        bases = (base for body in self._bodies(target) for base in members.bases(self._project, body))
        return self._located([base for base in bases if isinstance(base, TypeScope)])

    def subtypes(self, target: Target, at_least: Certainty = Certainty.LIKELY) -> list[Located]:
        return [each for each, certainty in self.graded_subtypes(target).items() if certainty >= at_least]

    def graded_subtypes(self, target: Target) -> dict[Located, Certainty]:
        """The direct ones, at any certainty."""
        found: dict[Located, Certainty] = {}
        for use in self.references(target, Certainty.NAME_ONLY):
            if use.role == "inherit":
                for each in self._located(list(members.type_around(self._project, use.file, use.start))):
                    found[each] = max(use.certainty, found.get(each, use.certainty))
        for body in self._bodies(target):
            for each in self._located(list(structural.implementers(self._project, body))):
                found.setdefault(each, Certainty.LIKELY)
        return found

    def implementations(self, target: Target) -> list[Located]:
        """All subtypes of a type, or all overrides of a member."""
        project = self._project
        types = [
            body
            for body in self._bodies(target)
            if project[body.file].scope(body.scope).kind == ScopeKind.TYPE
        ]
        if types:
            return self._descendants(self._located(types))
        return [each for each in self.overrides(target) if each not in target.definitions]

    def overrides(self, target: Target) -> list[Located]:
        """They are found among the member's homonyms, since a search for all subtypes can take a minute."""
        project = self._project
        own = Hierarchy(project, target.name, target.bindings)
        others = ((each, project.definition(each)) for each in project.symbols(target.name))
        return [
            each
            for each, other in others
            if other
            and (
                (own.is_below(other, own.holders) and self._can_override(target, other))
                or any(structural.implements(project, other, mine) for mine in own.named_definitions)
            )
        ]

    def _can_override(self, target: Target, other: Definition) -> bool:
        named = (each for each in target.bindings if each.start >= 0)
        return any(overloads.can_override(self._project, each, other) for each in named)

    def _descendants(self, types: list[Located]) -> list[Located]:
        queue, seen = list(types), set(types)
        for each in queue:
            below = [subtype for subtype in self.subtypes(self.of(each)) if subtype not in seen]
            queue += below
            seen.update(below)
        return queue[len(types) :]

    def _bodies(self, target: Target) -> list[TypeScope]:
        sites = sorted(target.bindings)
        scopes = (0 if start < 0 else self._project[file].scope_named(start) for file, start in sites)
        return [
            TypeScope(site.file, scope)
            for site, scope in zip(sites, scopes, strict=True)
            if scope is not None
        ]

    def _located(self, bodies: list[TypeScope]) -> list[Located]:
        sites = (
            Definition(file, self._project[file].scope(scope).name) for file, scope in dict.fromkeys(bodies)
        )
        return [targets.definitions_of(self._project, (site,))[0] for site in sites if site.start >= 0]

    def _uses(self, target: Target, dispatch: bool) -> Iterator[Reference]:
        defined = {(each.file, each.symbol.line, each.symbol.column) for each in target.definitions}
        stored = StoredUses(self._project, target, self._check)
        uses = ReferenceSearch(self._project, target, dispatch).uses(self._check, stored.split)
        for file, line, column, name, certainty, role, start, _ in uses:
            if (file, line, column) in defined:
                yield Reference(file, line, column, name, certainty, "definition", start)
            elif role == "definition" and self._is_value_of_field(file, start):
                yield Reference(file, line, column, name, certainty, "use", start)
            elif role != "mention":
                yield Reference(file, line, column, name, certainty, role, start)

    def _is_value_of_field(self, file: int, start: int) -> bool:
        """A function in a typed object literal is a use of its field, as any other value is."""
        project = self._project
        if not project[file].rules.has_object_literals:
            return False
        fields = expectations.field_of_literal(project, file, start).definitions
        return any(project[each.file].defines_variable(each.start) for each in fields)

    def _constructions(self, target: Target) -> Iterator[Reference]:
        """The calls of the types whose constructors the target is."""
        project = self._project
        for located in target.definitions:
            site, symbol = project.definition(located), located.symbol
            # Where there are overloads, each call resolves to its own constructor.
            if (
                site
                and not project[site.file].language.overloads
                and (symbol.kind == "constructor" or symbol.name in project[site.file].language.constructors)
            ):
                for each in self._located(list(members.declaring_types(project, site))):
                    yield from (use for use in self._uses(self.of(each), False) if use.role == "call")
