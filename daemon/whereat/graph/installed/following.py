"""Follows a name into the libraries, where the repository alone does not settle what it means.

Python's modules are first read as source. If that gives nothing, their stubs are tried, which state more
types, and a definition that is found there is shown in the source. No name is guessed in a library.
"""

from collections.abc import Callable, Iterable
from itertools import chain, islice
from typing import NamedTuple

from whereat.analysis.model import Import
from whereat.graph.installed.ecosystem import PackageFile
from whereat.graph.installed.extended_view import ExtendedView
from whereat.graph.installed.finder import Finder
from whereat.graph.installed.project import ExtendedProject, Reading
from whereat.graph.installed.python import module_name
from whereat.graph.names import inference, lookup, members, modules, targets
from whereat.graph.names.model import Certainty, Resolution, merge, type_of
from whereat.graph.names.project import Project
from whereat.graph.names.targets import Target
from whereat.store.hits import located_at
from whereat.store.view import Located


class Followed(NamedTuple):
    project: ExtendedProject
    target: Target | None  # None if the libraries do not say either.
    lacking: str = ""  # The package that the name comes from, if that is not installed.


def is_settled(project: Project, file: int, start: int) -> bool:
    """Whether the repository defines what a name means, so that no library could change that."""
    found = lookup.resolve(project, file, start)
    if not found.definitions or found.likely or not found.complete:
        return False
    # A library's class may come before one of ours among the bases.
    return not any(
        len(members.bases(project, body)) > 1
        and members.has_external_base(project, body)
        and not members.own(project, body, project[file].name(start)).definitions
        for body in filter(None, map(type_of, found.receivers))
    )


class Follower:
    def __init__(self, view: ExtendedView, finder: Finder, check: Callable[[], None]) -> None:
        self._view, self._finder, self._check = view, finder, check

    def enter(self, file: PackageFile) -> int | None:
        """The slot of a package's file that a question starts in."""
        self._view.add(self._finder.ecosystems[file.package.ecosystem].companions(file))
        return next(iter(self._view.add([file])), None)

    def at(self, file: int, start: int) -> Followed:
        first = Reading.showing(self._view.added.get(file))
        project, found = self._resolved(lambda each: lookup.resolve(each, file, start), first)
        if not found.definitions:
            return Followed(project, None, self._lacking(project, found))
        target = targets.of_name(project, file, start)
        # The key of an object literal defines itself too, but what is asked for is the field that it fills.
        own_place = (file, *project[file].position(start))
        others = [e for e in target.definitions if (e.file, e.symbol.line, e.symbol.column) != own_place]
        if others and file not in self._view.added:
            target = target._replace(definitions=others)
        return Followed(project, target)

    def at_place(self, file: int, line: int, column: int) -> Followed:
        project = ExtendedProject(self._view, self._finder)
        start = targets.name_at(project, file, line, column)
        return Followed(project, None) if start is None else self.at(file, start)

    def defined(self, name: str, places: list[tuple[PackageFile, Located]]) -> Followed:
        """For definitions that were found in a package's own view."""
        project = ExtendedProject(self._view, self._finder, Reading.showing(places[0][0] if places else None))
        here = [each._replace(file=slot) for file, each in places if (slot := self.enter(file)) is not None]
        return Followed(project, targets.of_definitions(project, name, here) if here else None)

    def named(self, written: str) -> Followed:
        """`requests.Session.get`, or `Session.get` and `get` as the repository's code uses them."""
        written = written.strip().removesuffix("()")
        if not (parts := modules.split_path(written)):
            return Followed(ExtendedProject(self._view, self._finder), None)
        project, found = self._resolved(lambda each: self._by_name(each, parts), Reading.SOURCE)
        if not found.definitions:
            return Followed(project, None, self._lacking(project, found))
        definitions = dict.fromkeys(
            located
            for file in dict.fromkeys(each.file for each in found.definitions)
            for located in targets.definitions_of(
                project, tuple(e for e in found.definitions if e.file == file)
            )
        )
        certainty = Certainty.LIKELY if found.likely else Certainty.RESOLVED
        name = next(iter(definitions)).symbol.name if found.definitions[0].start >= 0 else parts[-1]
        return Followed(project, Target(name, list(definitions), frozenset(found.definitions), certainty))

    def in_source(self, definitions: list[Located]) -> list[Located]:
        """With what a stub declares replaced by its source, where that has it."""
        return list(dict.fromkeys(found for each in definitions for found in self._twins(each) or [each]))

    def _twins(self, declared: Located) -> list[Located]:
        view, stub = self._view, self._view.added.get(declared.file)
        if not (stub and stub.path.endswith(".pyi")):
            return []
        source = self._finder.python.module(stub.package.project, module_name(stub.path))
        return [
            located_at(view, file, ordinal)
            for file in view.add([source] if source and source != stub else [])
            for ordinal, symbol in enumerate(view.symbols(file))
            if (symbol.name, symbol.container) == (declared.symbol.name, declared.symbol.container)
        ]

    def _resolved(
        self, resolve: Callable[[ExtendedProject], Resolution], reading: Reading
    ) -> tuple[ExtendedProject, Resolution]:
        """In the first reading that gives definitions, or else in the one that was asked for."""
        first = self._in_reading(resolve, reading)
        if first[1].definitions:
            return first
        others = (each for each in Reading if each in first[0].alternatives and each is not reading)
        attempts = (self._in_reading(resolve, each) for each in others)
        return next((each for each in attempts if each[1].definitions), first)

    def _in_reading(
        self, resolve: Callable[[ExtendedProject], Resolution], reading: Reading
    ) -> tuple[ExtendedProject, Resolution]:
        while True:
            self._check()
            before, project = len(self._view.added), ExtendedProject(self._view, self._finder, reading)
            found = resolve(project)
            # Go's files see each other with no import, so a step may have missed one that came later.
            later = islice(self._view.added.values(), before, None)
            if found.definitions or not any(file.package.ecosystem == "go" for file in later):
                return project, found

    def _by_name(self, project: ExtendedProject, parts: tuple[str, ...]) -> Resolution:
        head, *rest = parts
        files = [
            file for file in self._view.files_naming(head) if project.family(file) in self._finder.by_family
        ]
        statements: dict[tuple[str, str, str], tuple[int, Import]] = {}
        for file, own in self._view.imports_of(files).items():
            for each in own:
                if each.alias == head or each.name == head:
                    key = self._finder.folder_of(project.path(file)), each.module, each.name
                    statements.setdefault(key, (file, each))
                elif rest and modules.split_path(each.module)[:1] == (head,):
                    key = self._finder.folder_of(project.path(file)), head, ""
                    statements.setdefault(key, (file, each._replace(module=head, name="", alias="")))
        starts: Iterable[Resolution] = (modules.bound_by(project, *each) for each in statements.values())
        # A name such as `Session` may also be reached through its module, with no import of its own.
        if not (statements and rest):
            uses = ((f, at) for f in files if (code := project.parsed(f)) for at in code.occurrences(head))
            starts = chain(starts, (lookup.resolve(project, *use) for use in uses))
        ends = []
        for found in starts:
            self._check()
            for name in rest:
                found = members.of_values(project, inference.values_of(project, found), name)
            outside = tuple(each for each in found.definitions if each.file in self._view.added)
            ends.append(found._replace(definitions=outside))
        return merge(ends)

    def _lacking(self, project: ExtendedProject, found: Resolution) -> str:
        for origin in sorted(modules.origins(project, found)):
            for module, file in list(project.unfound.items()):
                if (path := modules.split_path(module)) and origin[: len(path)] == path:
                    ecosystem = self._finder.by_family[project.family(file)]
                    if package := ecosystem.lacking(project.importer(file), module):
                        return package
        return ""
