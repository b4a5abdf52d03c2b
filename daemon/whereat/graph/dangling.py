"""The references that a removal or a move has left with nothing to refer to.

For each symbol that is gone, the new view is searched for uses of its name that resolve to nothing. Such a
use dangles if the same line referred to that symbol in the old view. A new line cannot be judged so, and is
`likely` if its file could see the symbol. An import dangles if it led to a deleted file and now leads to
none.
"""

import re
import time
from collections.abc import Iterator
from typing import NamedTuple

from whereat.analysis.languages import LANGUAGES
from whereat.analysis.model import MENTIONED, Import
from whereat.graph import imports
from whereat.graph.changes import Change, FileChange, Version
from whereat.graph.file_graph import Check, file_graph
from whereat.graph.imports.declarations import qualified
from whereat.graph.nodes import is_implicit
from whereat.graph.references import Certainty, Navigator, Reference, Target
from whereat.graph.symbol_graph import SEARCH_SECONDS
from whereat.graph.walk import Node, Site
from whereat.store.hits import located_at
from whereat.store.view import View


class Dangling(NamedTuple):
    site: Site  # In the new view.
    missing: Node  # In the old view.
    certainty: Certainty


class DanglingSearch:
    def __init__(self, old: View, new: View, check: Check) -> None:
        self.unfollowed = 0
        self._old, self._new, self._check = old, new, check
        self._before, self._after = Navigator(old, check), Navigator(new, check)

    def run(self, files: list[FileChange], changes: list[Change]) -> list[Dangling]:
        left = [c.old for c in changes if c.old and c.how in ("removed", "moved")]
        names = {(version.path, qualified(version.symbol)) for version in left}
        gone: dict[str, list[Version]] = {}
        for version in left:
            symbol = version.symbol
            # Code that uses a member of a type that is gone is found by its use of the type.
            is_covered = (version.path, symbol.container) in names or is_implicit(symbol)
            if symbol.kind != "heading" and not is_covered and not self._is_still_assigned(version):
                gone.setdefault(symbol.name, []).append(version)
        found: list[Dangling] = []
        deadline = time.thread_time() + SEARCH_SECONDS
        for cost, name in sorted((len(self._new.files_naming(name)), name) for name in gone):
            if time.thread_time() > deadline:
                self.unfollowed += len(gone[name])
            elif cost:
                found += self._of_name(name, gone[name])
        deleted = {file.old for file in files if file.old is not None and file.new is None}
        lines = {(each.site.file, each.site.line) for each in found}
        found += (each for each in self._of_files(deleted) if (each.site.file, each.site.line) not in lines)
        return sorted({each.site: each for each in found}.values())

    def _is_still_assigned(self, version: Version) -> bool:
        """A field that is now set in a way that defines no symbol, such as by unpacking."""
        file = self._new.file(version.path) if version.symbol.kind == "field" else None
        assignment = rf"\.{re.escape(version.symbol.name)}(?:,[\w.,\s]*\)?)? = "
        before = len(re.findall(assignment, self._old.text(version.node.file))) if file is not None else 0
        return file is not None and 0 < before <= len(re.findall(assignment, self._new.text(file)))

    def _of_name(self, name: str, versions: list[Version]) -> Iterator[Dangling]:
        """The uses of the name that resolve to nothing now, but did resolve, or would have, to a version."""
        unresolved = self._after.references(
            Target(name, [], origins=frozenset({(name,)})), Certainty.NAME_ONLY
        )
        has_namesake = any(each.symbol.kind != "heading" for each in self._new.symbols_named(name))
        for version in versions if unresolved else ():
            target = self._before.of(located_at(self._old, *version.node))
            earlier: dict[str, dict[str, Certainty]] = {}
            for each in self._before.references(target):
                if each.role != "definition" and (each.certainty is Certainty.RESOLVED or not has_namesake):
                    earlier.setdefault(self._old.path(each.file), {})[_line(self._old, each)] = each.certainty
            for use in unresolved:
                known = earlier.get(self._new.path(use.file), {})
                if certainty := known.get(_line(self._new, use)):
                    yield Dangling(use.site, version.node, certainty)
                elif self._is_new(use) and self._may_mean(use, version, bool(known), has_namesake):
                    yield Dangling(use.site, version.node, Certainty.LIKELY)

    def _is_new(self, use: Reference) -> bool:
        before = self._old.file(self._new.path(use.file))
        return before is None or self._new.lines(use.file)[use.line - 1] not in self._old.lines(before)

    def _may_mean(self, use: Reference, version: Version, was_used: bool, has_namesake: bool) -> bool:
        """For a line that the old view does not have, and so cannot judge."""
        new, symbol = self._new, version.symbol
        common = LANGUAGES[new.language(use.file)].builtin_members
        if symbol.container and (has_namesake or symbol.name in common):
            return False
        needed = (new.path(edge.target) for edge in file_graph(new, self._check).imports(use.file))
        if was_used or version.path == new.path(use.file) or version.path in needed:
            # A member or an import of that name, where a bare name went, is something else.
            before = new.lines(use.file)[use.line - 1][: use.column - 1]
            return bool(symbol.container) == before.endswith(".") or (
                not has_namesake and symbol.name not in common
            )
        return False

    def _of_files(self, deleted: set[int]) -> Iterator[Dangling]:
        old, new = self._old, self._new
        edges = (edge for file in deleted for edge in file_graph(old, self._check).importers(file))
        for source in {edge.source for edge in edges}:
            self._check()
            file = new.file(old.path(source))
            for imported in new.imports(file) if file is not None else ():
                for form in filter(None, (imported, imports.submodule(old, source, imported))):
                    yield from self._of_import(source, form, deleted)

    def _of_import(self, source: int, imported: Import, deleted: set[int]) -> Iterator[Dangling]:
        file = self._new.paths.slots[self._old.path(source)]
        was = deleted.intersection(imports.resolve(self._old, source, imported))
        if was and not imports.resolve(self._new, file, imported):
            certainty = Certainty.LIKELY if imported.name == MENTIONED else Certainty.RESOLVED
            yield Dangling(Site(file, imported.line, imported.column), Node(min(was)), certainty)


def _line(view: View, reference: Reference) -> str:
    return view.lines(reference.file)[reference.line - 1].strip()
