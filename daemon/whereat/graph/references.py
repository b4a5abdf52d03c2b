"""Definitions, references and hierarchies, as typed values."""

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from whereat.analysis.facts import Link, ScopeKind
from whereat.graph import imports
from whereat.graph.names import lookup, members, targets
from whereat.graph.names.code import Code
from whereat.graph.names.judging import Judge, origins
from whereat.graph.names.model import WHOLE_FILE, Body, Certainty, Site
from whereat.graph.names.modules import DEFAULT
from whereat.graph.names.project import Project
from whereat.graph.names.targets import NO_SYMBOL, Target
from whereat.store.view import Located, View

__all__ = ["NO_SYMBOL", "Calls", "Certainty", "Navigator", "Reference", "Target"]

Role = Literal["call", "import", "inherit", "use", "definition"]
_SEPARATOR = re.compile(r"::|[/\\]")


class Reference(NamedTuple):
    file: int
    line: int
    column: int
    name: str  # As it is written there.
    certainty: Certainty
    role: Role
    start: int


class Calls(NamedTuple):
    """A caller or a callee, and the calls, which are in the caller."""

    other: Located
    sites: list[Reference]


class Navigator:
    """Answers the questions of one request about one view, whatever its filter. Not for several threads.

    `check` is called now and then, and may raise to cancel the work.
    """

    def __init__(self, view: View, check: Callable[[], None] = lambda: None) -> None:
        self._project = Project(view)
        self._check = check

    def named(self, name: str) -> Target:
        """All definitions of a name, which may be qualified."""
        return targets.named(self._project, name)

    def at(self, file: int, line: int, column: int) -> Target:
        return targets.at(self._project, file, line, column)

    def of(self, located: Located) -> Target:
        return targets.of_definitions(self._project, located.symbol.name, [located])

    def definitions(self, target: Target) -> list[Located]:
        """Prototypes count only where there is nothing else."""
        sites = zip(target.definitions, map(self._project.site, target.definitions), strict=True)
        declared = [each for each, site in sites if site and targets.is_declaration(self._project, site)]
        full = {each.symbol[:1] + each.symbol[2:3] for each in target.definitions if each not in declared}
        return [
            each
            for each in target.definitions
            if each not in declared or (each.symbol.name, each.symbol.container) not in full
        ]

    def references(
        self, target: Target, at_least: Certainty = Certainty.LIKELY, dispatch: bool = False
    ) -> list[Reference]:
        """In the order of paths, definitions included.

        With `dispatch`, uses of the methods that the target overrides are `likely` in every language.
        """
        found = [each for each in self._uses(target, dispatch) if each.certainty >= at_least]
        return sorted(found)

    def container(self, reference: Reference) -> str:
        return ".".join(self._project[reference.file].container(reference.start))

    def enclosing(self, reference: Reference) -> Located:
        """The innermost function or type around a reference; at the top level, the file as a `module`."""
        around = self._project[reference.file].scopes_around(reference.start)
        start = next(
            (scope.name for _, scope in around if scope.name not in (-1, reference.start)), WHOLE_FILE
        )
        return targets.definitions_of(self._project, (Site(reference.file, start),))[0]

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
            for start in code.names_between(*code.scope(scope)[:2]):
                if _role(code, start, name := code.name(start)) != "call":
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
        return self._located([base for base in bases if isinstance(base, Body)])

    def subtypes(self, target: Target, at_least: Certainty = Certainty.LIKELY) -> list[Located]:
        found: list[Body] = []
        for reference in self.references(target, at_least):
            if reference.role == "inherit":
                found += members.type_around(self._project, reference.file, reference.start)
        return self._located(found)

    def implementations(self, target: Target) -> list[Located]:
        """All subtypes of a type, or all overrides of a member."""
        project = self._project
        types = [
            body
            for body in self._bodies(target)
            if project[body.file].scope(body.scope).kind == ScopeKind.TYPE
        ]
        holders = [body for site in sorted(target.sites) for body in members.holders(project, site)]
        below = self._descendants(self._located(types or holders))
        if types:
            return below
        bodies = (body for each in below for body in self._bodies(self.of(each)))
        overrides = (members.own(project, body, target.name).sites for body in bodies)
        found = (each for sites in overrides for each in targets.definitions_of(project, sites))
        return [each for each in dict.fromkeys(found) if each not in target.definitions]

    def _descendants(self, types: list[Located]) -> list[Located]:
        queue, seen = list(types), set(types)
        for each in queue:
            below = [subtype for subtype in self.subtypes(self.of(each)) if subtype not in seen]
            queue += below
            seen.update(below)
        return queue[len(types) :]

    def _bodies(self, target: Target) -> list[Body]:
        sites = sorted(target.sites)
        scopes = (0 if start < 0 else self._project[file].scope_named(start) for file, start in sites)
        return [
            Body(site.file, scope) for site, scope in zip(sites, scopes, strict=True) if scope is not None
        ]

    def _located(self, bodies: list[Body]) -> list[Located]:
        sites = (Site(file, self._project[file].scope(scope).name) for file, scope in dict.fromkeys(bodies))
        return [targets.definitions_of(self._project, (site,))[0] for site in sites if site.start >= 0]

    def _uses(self, target: Target, dispatch: bool) -> Iterator[Reference]:
        project = self._project
        judge = Judge(project, target.name, target.sites, dispatch)
        families = {project[site.file].language.family for site in target.sites}
        defined = {(each.file, each.symbol.line, each.symbol.column) for each in target.definitions}
        search = _Search(project, target)
        for file, name in search:
            self._check()
            code = project.parsed(file)
            if code is None or (families and code.language.family not in families):
                continue
            for start in code.occurrences(name):
                certainty = (
                    judge.certainty(file, start) if target.sites else self._outside(target, file, start)
                )
                if certainty is None:
                    continue
                if certainty > Certainty.NAME_ONLY:
                    search.follow(file, code, start)
                line, column = code.position(start)
                role = "definition" if (file, line, column) in defined else _role(code, start, name)
                if role == "definition" or _is_use(code, start, name):
                    yield Reference(file, line, column, name, certainty, role, start)

    def _outside(self, target: Target, file: int, start: int) -> Certainty | None:
        """Judges a use of something that the repository does not define."""
        found = lookup.meaning(self._project, file, start)
        if known := origins(self._project, found):
            dotted = ("." + _SEPARATOR.sub(".", origin) for origin in known)
            wanted = tuple("." + _SEPARATOR.sub(".", origin) for origin in target.origins)
            return Certainty.LIKELY if any(origin.endswith(wanted) for origin in dotted) else None
        if any(site.start == WHOLE_FILE for site in found.sites):
            return Certainty.LIKELY
        return None if found.sites or self._project[file].name(start) != target.name else Certainty.NAME_ONLY


class _Search:
    """The files to look in, and for which name. Imports and exports that rename the target add more."""

    def __init__(self, project: Project, target: Target) -> None:
        self._project = project
        self._queue: list[tuple[int, str]] = []
        self._seen: set[tuple[int, str]] = set()
        is_local = target.definitions and all(
            each.symbol.kind == "variable" and each.ordinal == NO_SYMBOL and each.symbol.container
            for each in target.definitions
        )
        if is_local:
            self._add([each.file for each in target.definitions], target.name)
        elif target.name:
            self._everywhere(target.name)

    def __iter__(self) -> Iterator[tuple[int, str]]:
        return iter(self._queue)

    def follow(self, file: int, code: Code, start: int) -> None:
        statement = code.import_at.get(start)
        if statement and statement.alias and statement.alias != code.name(start):
            self._everywhere(statement.alias)
        for name, values in code.exports.items():
            if any(code.last_name(value) == start for value in values):
                self._everywhere(name) if name != DEFAULT else self._default_importers(file)

    def _default_importers(self, file: int) -> None:
        view = self._project.view
        files = view.files_naming(DEFAULT) + view.files_naming("require")
        for other, statements in view.imports_of(files).items():
            for each in statements:
                if each.alias and each.name in (DEFAULT, "") and file in imports.resolve(view, other, each):
                    self._everywhere(each.alias)

    def _everywhere(self, name: str) -> None:
        if (-1, name) not in self._seen:
            self._seen.add((-1, name))
            self._add(self._project.view.files_naming(name), name)

    def _add(self, files: list[int], name: str) -> None:
        fresh = [(file, name) for file in dict.fromkeys(files) if (file, name) not in self._seen]
        self._seen.update(fresh)
        self._queue += fresh


def _is_use(code: Code, start: int, name: str) -> bool:
    """A new name for a thing, the header of another member, and a string are no uses of it."""
    links = code.links(start, start + len(name))
    return start not in code.import_aliases and links.keys().isdisjoint((Link.QUOTED, Link.EXPORT))


def _role(code: Code, start: int, name: str) -> Role:
    if start in code.base_names:
        return "inherit"
    if start in code.import_at or code.module_path_around(start):
        return "import"
    return "call" if code.is_called(start, name) else "use"
