"""Puts the symbols that fit a query in one way in order, reading no more of them than is needed.

A key is one number. From its highest bits down: whether the symbol is a heading, how far its name is from
the query, its file's role, whether its case differs, and its name's length.
"""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from whereat.analysis.analyze import prominence
from whereat.analysis.configuration import CONFIGURATION_LANGUAGES
from whereat.analysis.detection import PROSE_LANGUAGES
from whereat.analysis.roles import is_maintained
from whereat.search.name_query import NameQuery, Tier
from whereat.store import attributes, roles
from whereat.store.arrays import Ints, Mask
from whereat.store.hits import located_at
from whereat.store.name_list import fold
from whereat.store.schema import SYMBOL_BITS
from whereat.store.symbols import Named, SymbolFinder
from whereat.store.view import Located, View

Rank = tuple[int, ...]
Ranked = tuple[Rank, Located]

_HEADING, _DISTANCE, _ROLE, _CASE = 32, 24, 16, 12
_VERBATIM = frozenset({Tier.EXACT, Tier.PREFIX, Tier.WORDS, Tier.SUBSTRING})


class SymbolRanking:
    """Of the entries of configuration files, or of all other symbols."""

    def __init__(
        self,
        view: View,
        query: NameQuery,
        kind: str | None,
        check: Callable[[], None],
        of_configuration: bool,
    ) -> None:
        self._of_configuration = of_configuration
        # Whether something that may fit was left out so far, for being in a file of the other sort.
        self.has_passed_over = not query.folded
        self._view, self._query, self._kind, self._check = view, query, kind, check
        owner = query.qualifiers[-1] if query.qualifiers else ""
        self._finders = [SymbolFinder(layer, kind, owner) for layer in view.layers]

    def of_tier(self, tier: Tier, wanted: int) -> Iterator[Ranked]:
        if tier in _VERBATIM and self._few is not None:
            return self._in_order(self._few.get(tier, ()))
        return itertools.chain.from_iterable(map(self._in_order, self._batches(tier, wanted)))

    def listed(self) -> Iterator[Ranked]:
        """All symbols, or all in a container or module, file by file."""
        view, query = self._view, self._query
        files = np.flatnonzero(view.present if self._of_configuration else view.table["symbols"])
        files = files[self._are_wanted(files)]
        if query.qualifiers and not self._of_configuration:
            owner = query.qualifiers[-1]
            naming = {*view.files_naming(owner)}
            files = files[[file in naming or owner in fold(view.path(file)) for file in files.tolist()]]
        for key, file in sorted(zip(_file_keys(view, files).tolist(), files.tolist(), strict=True)):
            self._check()
            for ordinal, symbol in enumerate(view.outline(file)):
                wanted = not self._kind or symbol.kind == self._kind
                if wanted and query.distance_to(symbol.container, view.path(file)) is not None:
                    yield (key,), located_at(view, file, ordinal)

    @functools.cached_property
    def _few(self) -> dict[Tier, list[tuple[int, Located]]] | None:
        """Most queries are in few names. Then one read gives every tier in which it stands verbatim."""
        tiers: dict[Tier, list[tuple[int, Located]]] = {}
        for place, finder in enumerate(self._finders):
            if (rows := finder.few_holding(self._query.folded)) is None:
                return None
            for file_key, located in self._located(place, rows):
                if (tier := self._query.verbatim_in(located.symbol.name)) is not None:
                    key = file_key | self._name_key(located.symbol.name, tier, 0)
                    tiers.setdefault(tier, []).append((key, located))
        return tiers

    def _batches(self, tier: Tier, wanted: int) -> Iterator[list[tuple[int, Located]]]:
        """Whole symbols are read only when their keys come next, and all with one key together."""
        table = np.concatenate([self._candidates(tier, place) for place in range(len(self._finders))], axis=1)
        keys, ids, layers = table[:, np.argsort(table[0])]
        start = 0
        while start < len(keys):
            self._check()
            end = int(np.searchsorted(keys, keys[min(2 * start + wanted, len(keys)) - 1], side="right"))
            # A symbol is read with its copies in other files, whose keys may be another batch's.
            yield [
                (key, located)
                for place in range(len(self._finders))
                for key, located in self._read(tier, place, ids[start:end][layers[start:end] == place])
                if keys[start] <= key <= keys[end - 1]
            ]
            start = end

    def _candidates(self, tier: Tier, place: int) -> Ints:
        """Rows of keys, symbol ids and layers, for those of a layer's symbols that fit."""
        ids, names = self._source(tier, self._finders[place])
        self._check()
        distances = ((name, self._query.distance(tier, name)) for name in set(names))
        keys = {name: self._name_key(name, tier, far) for name, far in distances if far is not None}
        by_name = np.fromiter(map(keys.get, names, itertools.repeat(-1)), np.int64, len(names))
        ids, by_name = ids[by_name >= 0], by_name[by_name >= 0]
        which, files = self._view.layers[place].spread(ids >> SYMBOL_BITS)
        are_wanted = self._are_wanted(files)
        which, files = which[are_wanted], files[are_wanted]
        return np.array(
            [by_name[which] | _file_keys(self._view, files), ids[which], np.full(len(files), place)]
        )

    def _source(self, tier: Tier, finder: SymbolFinder) -> Named:
        query = self._query
        match tier:
            case Tier.EXACT:
                return finder.named(query.folded)
            case Tier.PREFIX:
                return finder.starting(query.folded)
            case Tier.WORDS | Tier.SUBSTRING:
                return finder.holding(query.folded)
            case Tier.HUMPS | Tier.INITIALS:
                return finder.starting(query.letters[0], query.letters[1:])
            case Tier.TYPO:
                near = finder.near(query.folded, query.max_edits)
                return finder.spelled(name for name in near if query.distance(tier, name) is not None)

    def _read(self, tier: Tier, place: int, ids: Ints) -> Iterator[tuple[int, Located]]:
        for file_key, located in self._located(place, self._finders[place].rows(ids.tolist())):
            name = located.symbol.name
            yield file_key | self._name_key(name, tier, self._query.distance(tier, name) or 0), located

    def _located(self, place: int, rows: list[Any]) -> Iterable[tuple[int, Located]]:
        """A layer's rows as the view's symbols, each with its file's part of the key."""
        found = self._view.locate(self._view.layers[place], rows)
        files = np.array([located.file for located in found], np.intp)
        keyed = zip(_file_keys(self._view, files).tolist(), found, strict=True)
        return itertools.compress(keyed, self._are_wanted(files).tolist())

    def _are_wanted(self, files: Ints) -> Mask:
        if not self._of_configuration:
            # The pages of a PDF have numbers, and no names.
            others = self._view.whole.are_in_language(files, "pdf", *CONFIGURATION_LANGUAGES)
            self.has_passed_over |= bool(others.any())
            return ~others
        are = self._view.whole.are_in_language(files, *CONFIGURATION_LANGUAGES)
        are[are] = [is_maintained(self._view.path(file)) for file in files[are].tolist()]
        return are

    def _name_key(self, name: str, tier: Tier, distance: int) -> int:
        other_case = not self._query.same_case(name)
        distance = other_case if tier is Tier.EXACT else min(distance, 255)
        return distance << _DISTANCE | other_case << _CASE | min(len(name), (1 << _CASE) - 1)

    def _in_order(self, keyed: Iterable[tuple[int, Located]]) -> Iterator[Ranked]:
        query, ranked = self._query, []
        for key, located in keyed:
            symbol = located.symbol
            far = (
                query.distance_to(symbol.container, self._view.path(located.file)) if query.qualifiers else 0
            )
            if far is not None:
                ranked.append(((key, far, -prominence(symbol), bool(symbol.container)), symbol.name, located))
        return ((rank, located) for rank, _, located in sorted(ranked))


def _file_keys(view: View, files: Ints) -> Ints:
    headings = view.whole.are_in_language(files, *PROSE_LANGUAGES).astype(np.int64)
    role = attributes.as_declared(view, roles.of_some(view.paths, files), files)
    return headings << _HEADING | role.astype(np.int64) << _ROLE
