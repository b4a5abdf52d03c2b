"""Terraform's dependencies: a module is a folder, whose files use each other's blocks by their addresses."""

from collections.abc import Iterable

from whereat.analysis.facts import END, KIND, OPERAND_START, START, Facts, Link
from whereat.analysis.model import Import
from whereat.graph.imports.declarations import qualified
from whereat.graph.imports.name_index import name_index
from whereat.graph.imports.resolver import Files, Resolver
from whereat.graph.imports.tree import folder_of, join
from whereat.store.view import View


def _addresses(view: View, file: int) -> frozenset[str]:
    return frozenset(map(qualified, view.symbols(file)))


class FamilyResolver(Resolver):
    imports_all_it_uses = True
    reads = (_addresses,)

    def module(self, view: View, file: int, imported: Import) -> Files:
        folder = folder_of(view.path(file))
        if imported.name:
            defining = name_index(view, self.family, _addresses).get(f"{imported.module}.{imported.name}", ())
            beside = tuple(each for each in defining if folder_of(view.path(each)) == folder)
            return () if file in beside else beside
        if not imported.module.startswith("."):
            return ()
        paths = self.tree.folders.get(join(folder, imported.module), ())
        return self.tree.files(*(path for path in paths if path.endswith((".tf", ".tofu"))))

    def paths_used(self, view: View, file: int) -> Iterable[Import]:
        if not (packed := view.facts(file)):
            return ()
        facts, text = Facts.unpack(packed), view.text(file)
        members, lines = facts.links[:, facts.links[KIND] == Link.MEMBER], facts.lines[START]
        firsts: dict[int, int] = {}  # For each member, where its whole path starts.
        found: dict[str, Import] = {}
        for start, end, receiver in members[[START, END, OPERAND_START]].T.tolist():
            first = firsts[start] = firsts.get(receiver, receiver)
            if text[first:end] not in found:
                line = int(lines.searchsorted(first, "right"))
                container, _, name = text[first:end].rpartition(".")
                found[text[first:end]] = Import(container, name, "", line, first - lines.item(line - 1) + 1)
        return found.values()
