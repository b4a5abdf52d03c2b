"""Answers the search for a target's uses from a table, in the files that have a result there.

A class that resolves to the target is `resolved`, and one that resolves to an unrelated symbol is no use. For
each other group of classes the matcher is asked about one use, so the answer is that of a search of every
file.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from whereat.analysis.languages import LANGUAGES
from whereat.graph.edges import ids, keeping
from whereat.graph.edges.classes import Gathered, Grouper, gather
from whereat.graph.edges.records import EDGE, GROUPING, ClassKind, UseFlag, rows_of
from whereat.graph.edges.table import EdgeTable, among
from whereat.graph.names.model import Certainty
from whereat.graph.names.project import Project
from whereat.graph.names.searching import ROLES, CertaintyOf, Occurrence
from whereat.graph.names.targets import NO_SYMBOL, Target

# In fewer files than this, resolving the uses anew is about as quick.
FEWEST_FILES = 12
_NO_USE = -1
_CERTAINTIES = tuple(Certainty)
_SELF_NAMES = frozenset(name for language in LANGUAGES.values() for name in language.self_names)


class StoredUses:
    def __init__(self, project: Project, target: Target, check: Callable[[], None]) -> None:
        self._project, self._target, self._check = project, target, check

    def split(
        self, name: str, files: Sequence[int], certainty_of: CertaintyOf
    ) -> tuple[Iterator[Occurrence], Sequence[int]]:
        """The uses of a name in the files that have a result, and the other files."""
        if not self._project.has_stored_uses:
            return iter(()), files
        view, target = self._project.view, self._target
        are_symbols = target.bindings and all(each.ordinal != NO_SYMBOL for each in target.definitions)
        is_worth_it = are_symbols and len(files) >= FEWEST_FILES and name not in _SELF_NAMES
        if not (is_worth_it and keeping.is_within_budget(view) and (table := keeping.table_at_hand(view))):
            return iter(()), files
        others = [file for file in files if view.path(file) not in table.files]
        gathered = gather(view, table.files, name, set(files).difference(others))
        return self._occurrences(
            name, gathered, self._certainties(table, name, gathered, certainty_of)
        ), others

    def _certainties(
        self, table: EdgeTable, name: str, gathered: Gathered, certainty_of: CertaintyOf
    ) -> list[int]:
        project, target = self._project, self._target
        own = np.array([ids.symbol_id(project.view, *each[:2]) for each in target.definitions], np.uint64)
        direct = gathered.edges[among(gathered.edges["symbol"], own)]
        resolved = set(direct["class"][direct["certainty"] == Certainty.RESOLVED].tolist())
        related, matched = set(direct["class"].tolist()), set()
        if name == target.name and name in table.names:
            edges = rows_of(table.names[name].edges, EDGE)
            related.update(edges["class"][among(edges["symbol"], own)].tolist())
            matched.update(rows_of(table.names[name].groups, GROUPING)["class"].tolist())
        # A binding that is no symbol has no edges, so nothing can be ruled out for it.
        has_all_edges = len(target.bindings) == len(target.definitions)
        grouper, by_group = Grouper(project.symbols(target.name)), dict[int, int]()
        certainties: list[int] = []
        for use in gathered.classes:
            is_closed = use.kind == ClassKind.SYMBOL or (use.kind == ClassKind.MEMBER and use.id in matched)
            if use.id in resolved:
                certainties.append(Certainty.RESOLVED)
            elif is_closed and has_all_edges and use.id not in related:
                certainties.append(_NO_USE)
            else:
                if (group := grouper.group_of(use)) not in by_group:
                    self._check()
                    certainty = certainty_of(use.file, use.start, name)
                    by_group[group] = _NO_USE if certainty is None else certainty
                certainties.append(by_group[group])
        return certainties

    def _occurrences(self, name: str, gathered: Gathered, certainties: list[int]) -> Iterator[Occurrence]:
        sure = np.array(certainties, np.int8)[gathered.uses["class"]]
        kept, renames = sure != _NO_USE, UseFlag.RENAMES.value
        rows = zip(
            gathered.files[kept].tolist(), sure[kept].tolist(), gathered.uses[kept].tolist(), strict=True
        )
        for file, certainty, (_, start, line, column, _, role, flags) in rows:
            yield Occurrence(
                file, line, column, name, _CERTAINTIES[certainty], ROLES[role], start, bool(flags & renames)
            )
