"""Finds all the names in a view that may mean a target, under its own name or another.

The index of names gives the files that hold the target's name, which is quick. Each occurrence in them is
then resolved, and kept if it may mean the target. An import or an export that gives the target another name
adds that name to the search.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from whereat.graph import imports
from whereat.graph.names import lookup, modules
from whereat.graph.names.code import Code
from whereat.graph.names.matcher import ReferenceMatcher
from whereat.graph.names.model import WHOLE_FILE, Certainty
from whereat.graph.names.project import Project
from whereat.graph.names.targets import Target


class Occurrence(NamedTuple):
    file: int
    start: int
    name: str
    certainty: Certainty


class ReferenceSearch:
    """Imports and exports that rename the target add to the files and the names that are searched."""

    def __init__(self, project: Project, target: Target, dispatch: bool) -> None:
        self._project = project
        self._target = target
        self._matcher = ReferenceMatcher(project, target.name, target.bindings, dispatch)
        self._queue: list[tuple[int, str]] = []
        self._names: set[str] = set()
        if target.is_local:
            self._add([file for file, _ in target.bindings], target.name)
        elif target.name:
            self._add_everywhere(target.name)

    def uses(self, check: Callable[[], None]) -> Iterator[Occurrence]:
        project, definitions = self._project, self._target.bindings
        families = {project[file].language.family for file, _ in definitions}
        certainty_of = self._matcher.certainty if definitions else self._certainty_external
        for file, name in self._queue:
            check()
            code = project.parsed(file)
            if code is None or (families and code.language.family not in families):
                continue
            for start in code.occurrences(name):
                if (certainty := certainty_of(file, start, name)) is not None:
                    self._follow_renaming(file, code, start, name)
                    yield Occurrence(file, start, name, certainty)

    def _certainty_external(self, file: int, start: int, written: str) -> Certainty | None:
        """For a target that the repository does not define."""
        found = lookup.resolve(self._project, file, start)
        if known := modules.origins(self._project, found):
            fits = any(each[-len(end) :] == end for each in known for end in self._target.origins)
            return Certainty.LIKELY if fits else None
        if written != self._target.name:
            return None
        if found.definitions:
            return Certainty.LIKELY if found.definitions[0].start == WHOLE_FILE else None
        return Certainty.NAME_ONLY

    def _follow_renaming(self, file: int, code: Code, start: int, name: str) -> None:
        statement = code.import_at.get(start)
        if statement and statement.alias not in ("", name):
            self._add_everywhere(statement.alias)
        for exported in code.export_names.get(start, ()):
            if exported == modules.DEFAULT:
                self._add_default_importers(file)
            else:
                self._add_everywhere(exported)

    def _add_default_importers(self, file: int) -> None:
        view = self._project.view
        importers = view.files_naming(modules.DEFAULT) + view.files_naming("require")
        for other, statements in view.imports_of(importers).items():
            for each in statements:
                if (
                    each.alias
                    and each.name in (modules.DEFAULT, "")
                    and file in imports.resolve(view, other, each)
                ):
                    self._add_everywhere(each.alias)

    def _add_everywhere(self, name: str) -> None:
        if name not in self._names:
            self._names.add(name)
            self._add(self._project.view.files_naming(name), name)

    def _add(self, files: list[int], name: str) -> None:
        self._queue += [(file, name) for file in dict.fromkeys(files)]
