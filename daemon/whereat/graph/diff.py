"""What changed between two views, what that left dangling, and which tests and docs it reaches."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import cast, get_args

from whereat.analysis.languages import LANGUAGES
from whereat.analysis.roles import role_of
from whereat.graph.changes import Change, FileChange, How, changed_files, changed_symbols
from whereat.graph.dangling import Dangling, DanglingSearch
from whereat.graph.edits.broken import Broken, BrokenSearch
from whereat.graph.file_graph import Check
from whereat.graph.imports.declarations import qualified
from whereat.graph.nodes import id_of, node_hit, owner, site_hit, symbol_of
from whereat.graph.pages.outdated import Outdated, outdated
from whereat.graph.public import PublicApi
from whereat.graph.references import Certainty
from whereat.graph.signature_text import differences
from whereat.graph.suites import is_test
from whereat.graph.symbol_graph import symbol_graph
from whereat.graph.tests_to_run import TestsToRun
from whereat.graph.walk import Node
from whereat.protocol.requests.graph import BrokenHit, ChangeHit, DanglingHit, DocHit
from whereat.store.paths import PathTable
from whereat.store.view import View

_HOWS: tuple[How, ...] = get_args(How)


@dataclass(frozen=True)
class Diff:
    old: View
    new: View
    files: list[FileChange]
    changes: list[Change]
    dangling: list[Dangling]
    tests: TestsToRun
    unfollowed: int
    broken: list[Broken]
    less_certain: int
    touched: frozenset[str]  # The paths that differ, before any filter.
    docs: list[Outdated]
    less_certain_docs: int

    def hits(self) -> Iterator[ChangeHit]:
        for change in self.changes:
            view = self.new if change.new else self.old
            hit = cast(ChangeHit, {**node_hit(view, change.latest.node), "change": change.how})
            if change.old and change.new:
                hit["before"] = node_hit(self.old, change.old.node)
                if change.how != "body" and change.old.signature != change.new.signature:
                    hit["signature_parts"] = differences(change.old.signature, change.new.signature)
            if change.renamed:
                hit["renamed_to"] = qualified(change.renamed.symbol)
            yield hit

    def dangling_hits(self) -> Iterator[DanglingHit]:
        for site, missing, certainty in self.dangling:
            name = node_hit(self.old, missing)["name"]
            hit = site_hit(self.new, site)
            yield {**hit, "name": name, "certainty": str(certainty), "missing": id_of(self.old, missing)}

    def broken_hits(self) -> Iterator[BrokenHit]:
        for site, changed, certainty, (problem, reason) in self.broken:
            yield {
                **site_hit(self.new, site),
                "name": changed.symbol.name,
                "certainty": str(certainty),
                "problem": problem,
                "reason": reason,
                "changed": f"{changed.path}:{qualified(changed.symbol)}",
            }

    def doc_hits(self) -> Iterator[DocHit]:
        for site, changed, how, certainty in self.docs:
            symbol = symbol_of(self.old, changed)
            yield {
                **site_hit(self.new, site),
                "name": qualified(symbol) if symbol else self.old.path(changed.file),
                "certainty": str(certainty),
                "change": how,
                "changed": id_of(self.old, changed),
            }

    def summary(self) -> dict[str, int]:
        counts = Counter(change.how for change in self.changes)
        sizes = {"files": len(self.files), "dangling": len(self.dangling), "tests": len(self.tests.files)}
        sizes["farther_tests"] = self.tests.farther
        sizes["unchecked"] = sum(each.verdict.problem == "unchecked" for each in self.broken)
        sizes |= {"broken": len(self.broken) - sizes["unchecked"], "less_certain": self.less_certain}
        sizes |= {"docs": len(self.docs), "less_certain_docs": self.less_certain_docs}
        return {**{how: counts[how] for how in _HOWS}, **sizes}


def diff(
    old: View, new: View, depth: int, check: Check, globs: Sequence[str] = (), only_api: bool = False
) -> Diff:
    """Source comes before docs and tests, and in each the changes that are likeliest to break something."""
    files = changed_files(old, new)
    changes = changed_symbols(old, new, files, check)
    role = {file.path: role_of(file.path) for file in files}
    # After the symbols are paired, so that one that moved out of the paths is not taken for removed.
    if globs:
        files, changes = _within(globs, files, changes)
    if only_api:
        files, changes = _of_api(PublicApi(old, check), PublicApi(new, check), files, changes)
    changes.sort(key=lambda c: (role[c.latest.path], _HOWS.index(c.how), c.latest.path, c.latest.symbol.line))
    search = DanglingSearch(old, new, check)
    dangling = search.run(files, changes)
    checking = BrokenSearch(old, new, check)
    broken = checking.run(changes)

    seeds = [c.new.node for c in changes if c.new and new.language(c.new.node.file) in LANGUAGES]
    seeds += [owner(new, site.file, site.line) for site, _, _ in dangling]
    seeds += _removed_members(new, changes)
    # What changed outside any symbol, such as an import, may matter to all that uses the file.
    with_symbols = {change.latest.path for change in changes}
    code = (Node(f.new) for f in files if f.new is not None and new.language(f.new) in LANGUAGES)
    seeds += (node for node in code if new.path(node.file) not in with_symbols or is_test(new, node))
    seeds = list(dict.fromkeys(seeds))
    tests = TestsToRun(symbol_graph(new, Certainty.LIKELY, check, is_long_walk=depth > 0), seeds, depth)
    unfollowed = search.unfollowed + checking.unfollowed + tests.graph.unfollowed
    mentions = outdated(old, new, files, changes, check)
    docs = [each for each in mentions if each.certainty >= Certainty.LIKELY]
    return Diff(
        old,
        new,
        files,
        changes,
        dangling,
        tests,
        unfollowed,
        broken,
        checking.less_certain,
        frozenset(role),
        docs,
        len(mentions) - len(docs),
    )


def _within(
    globs: Sequence[str], files: list[FileChange], changes: list[Change]
) -> tuple[list[FileChange], list[Change]]:
    table = PathTable(file.path for file in files)
    paths = {path for path, matches in zip(table.names, table.matching(globs), strict=True) if matches}
    kept = [c for c in changes if any(side and side.path in paths for side in (c.old, c.new))]
    return [file for file in files if file.path in paths], kept


def _of_api(
    old: PublicApi, new: PublicApi, files: list[FileChange], changes: list[Change]
) -> tuple[list[FileChange], list[Change]]:
    """What was public, or is."""
    kept = [c for c in changes if (c.old and old.has(c.old.node)) or (c.new and new.has(c.new.node))]
    paths = {side.path for change in kept for side in (change.old, change.new) if side}
    return [file for file in files if file.path in paths], kept


def _removed_members(new: View, changes: list[Change]) -> Iterator[Node]:
    """The types that lost a member. Calls of a removed override still resolve, but do something else."""
    for path, container in sorted(
        {(c.old.path, c.old.symbol.container) for c in changes if c.old and not c.new}
    ):
        if container and (file := new.file(path)) is not None:
            yield from (Node(file, n) for n, s in enumerate(new.symbols(file)) if qualified(s) == container)
