"""Finds the symbols of a view by name, best first. A looser tier is tried only while hits are lacking."""

import heapq
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from whereat.analysis.analyze import prominence
from whereat.analysis.captures import SCOPE_OF_KIND
from whereat.analysis.detection import PROSE_LANGUAGES
from whereat.analysis.model import Symbol
from whereat.analysis.prose import HEADING
from whereat.analysis.roles import Role, role_of
from whereat.protocol.errors import WhereatError
from whereat.search.name_query import NameQuery, Tier
from whereat.store.arrays import Ints, Mask
from whereat.store.hits import located_at
from whereat.store.name_list import fold
from whereat.store.paths import PathTable
from whereat.store.schema import SYMBOL_BITS
from whereat.store.symbols import Named, SymbolFinder
from whereat.store.view import Located, View

KINDS = sorted([*SCOPE_OF_KIND, HEADING])
_FEWEST_ROWS = 64
_ROLES = len(Role)
_SHORTEST_SUBSTRING = 2
_LONGEST_NAME = (1 << 12) - 1

# How far a name is from the query within a tier, or None if it is not of that tier.
Distance = Callable[[str], int | None]
Source = Callable[[SymbolFinder], Named]


class Match(NamedTuple):
    tier: Tier
    # Orders the matches of a tier, also between views.
    rank: tuple[int, ...]
    located: Located


def find_symbols(
    view: View,
    query: str,
    limit: int,
    kind: str | None = None,
    check: Callable[[], None] = lambda: None,
    loosest: Tier = Tier.TYPO,
) -> list[Match]:
    """The best `limit` symbols for a query. An empty one, or one such as `Class.`, lists symbols."""
    search = _Search(view, limit, [kind] if kind else [], check)
    whole = NameQuery(query.strip().encode(errors="replace").decode().replace("\0", "?"))
    readings = [reading for reading in (whole, whole.qualified()) if reading]
    if kind and kind not in KINDS:
        raise WhereatError(
            "bad_request", f"There is no kind `{kind[:100]}`.", f"The kinds: {', '.join(KINDS)}."
        )
    for tier in Tier:
        for reading in readings:
            if tier <= loosest and search.lacks(tier, reading):
                search.run(tier, reading)
    return search.found


def merged(found: Iterable[tuple[View, list[Match]]]) -> Iterator[tuple[View, Match]]:
    """The matches of several views, best first. Of equals, those of an earlier view come first."""
    each = ([(view, match) for match in matches] for view, matches in found)
    return heapq.merge(*each, key=lambda pair: (pair[1].tier, pair[1].rank, pair[1].located.symbol.name))


class _Search:
    def __init__(self, view: View, limit: int, kinds: Sequence[str], check: Callable[[], None]) -> None:
        self.found: list[Match] = []
        self._view = view
        self._limit = limit
        self._kinds = kinds
        self._check = check
        self._finders = [SymbolFinder(layer, kinds) for layer in view.layers]
        self._taken: set[tuple[int, int]] = set()
        self._holding: dict[tuple[SymbolFinder, str], Named] = {}

    def lacks(self, tier: Tier, query: NameQuery) -> bool:
        """Whether a tier is worth trying. Guesses would only bury a name that was typed in full."""
        if len(self.found) >= self._limit:
            return False
        if not query.folded:
            return tier is Tier.PREFIX
        exact = bool(self.found) and self.found[0].tier is Tier.EXACT
        # `Class.` and `Class.fil` that have found members need no second reading as one name.
        if tier > Tier.PREFIX and self.found and query.qualified():
            return False
        match tier:
            case Tier.HUMPS:
                return query.is_capitals or (query.marks_humps and not exact)
            case Tier.WORDS | Tier.SUBSTRING:
                return len(query.folded.encode()) >= _SHORTEST_SUBSTRING
            case Tier.INITIALS:
                return len(query.letters) > 1 and not query.marks_humps and not exact
            case Tier.TYPO:
                return query.slips > 0 and not any(match.tier < Tier.INITIALS for match in self.found)
        return True

    def run(self, tier: Tier, query: NameQuery) -> None:
        self._check()
        ranked = self._ranked(tier, query) if query.folded else self._listed(query)
        for rank, located in ranked:
            if located[:2] not in self._taken:
                self._taken.add((located.file, located.ordinal))
                self.found.append(Match(tier, rank, located))
                if len(self.found) == self._limit:
                    return

    def _rule(self, tier: Tier, query: NameQuery) -> tuple[Source, Distance]:
        """Where a tier's candidates come from, and how each is judged."""
        text = query.folded

        def holding(finder: SymbolFinder) -> Named:
            if (finder, text) not in self._holding:
                self._holding[finder, text] = finder.holding(text)
            return self._holding[finder, text]

        def inside(name: str) -> bool:
            return fold(name).find(text) > 0

        def near(finder: SymbolFinder) -> Named:
            return finder.spelled(n for n in finder.near(text, query.slips) if query.slips_to(n) is not None)

        match tier:
            case Tier.EXACT:
                return lambda finder: finder.named(text), lambda name: 0 if fold(name) == text else None
            case Tier.PREFIX:
                return lambda f: f.starting(text), lambda name: 0 if fold(name).startswith(text) else None
            case Tier.WORDS:
                return holding, lambda name: 0 if inside(name) and query.starts_a_word_of(name) else None
            case Tier.SUBSTRING:
                return holding, lambda name: 0 if inside(name) else None
            case Tier.TYPO:
                return near, query.slips_to
        return lambda finder: finder.starting(query.letters[0], query.letters[1:]), query.skipped_words

    def _ranked(self, tier: Tier, query: NameQuery) -> Iterator[tuple[tuple[int, ...], Located]]:
        """A tier's symbols in order. Whole rows are read only for those that come next by name and file."""
        source, distance = self._rule(tier, query)
        parts = [
            self._candidates(place, source, distance, tier, query) for place in range(len(self._finders))
        ]
        if not (parts := [part for part in parts if part is not None]):
            return
        table = np.concatenate(parts, axis=1)
        table = table[:, np.argsort(table[0], kind="stable")]
        start = 0
        while start < table.shape[1]:
            self._check()
            last = min(start + max(self._limit - len(self.found), _FEWEST_ROWS, start), table.shape[1]) - 1
            end = int(np.searchsorted(table[0], table[0, last], side="right"))
            yield from sorted(self._read(table[:, start:end].T.tolist(), query), key=_order)
            start = end

    def _candidates(
        self, place: int, source: Source, distance: Distance, tier: Tier, query: NameQuery
    ) -> Ints | None:
        """Rows of keys, files, symbol ids and layers, for those of a layer's symbols that fit."""
        ids, names = source(self._finders[place])
        keys = {}
        for name in set(names):
            if (far := distance(name)) is not None:
                other_case = not query.same_case(name)
                # The key's fields, first to last: heading, distance, role, case, length.
                far = other_case if tier is Tier.EXACT else min(far, 255)
                keys[name] = far << 24 | other_case << 12 | min(len(name), _LONGEST_NAME)
        if not keys:
            return None
        by_name = np.fromiter(map(keys.get, names, itertools.repeat(-1)), np.int64, len(names))
        fits = by_name >= 0
        ids = ids[fits]
        which, files = self._view.layers[place].spread(ids >> SYMBOL_BITS)
        by_file = (
            self._view.whole.cached(_prose)[files].astype(np.int64) << 32 | _roles(self._view, files) << 16
        )
        return np.array([by_name[fits][which] | by_file, files, ids[which], np.full(len(files), place)])

    def _read(
        self, candidates: list[list[int]], query: NameQuery
    ) -> Iterator[tuple[tuple[int, ...], Located]]:
        for place, finder in enumerate(self._finders):
            own = [candidate for candidate in candidates if candidate[3] == place]
            rows = {row[0]: row for row in finder.rows([candidate[2] for candidate in own])} if own else {}
            for key, file, symbol_id, _ in own:
                row = rows[symbol_id]
                symbol = Symbol._make(row[2:])
                far = query.distance_to(symbol.container, self._view.path(file)) if query.qualifiers else 0
                if far is not None:
                    located = Located(file, symbol_id & (1 << SYMBOL_BITS) - 1, symbol, row[1])
                    yield (key, far, -prominence(symbol), bool(symbol.container)), located

    def _listed(self, query: NameQuery) -> Iterator[tuple[tuple[int, ...], Located]]:
        """All symbols, or all in a container or module, file by file."""
        view = self._view
        files = np.flatnonzero(view.table["symbols"])
        if query.qualifiers:
            last = query.qualifiers[-1]
            naming = {*view.files_naming(last)}
            files = files[[file in naming or last in fold(view.path(file)) for file in files.tolist()]]
        keys = _roles(view, files) + _ROLES * view.whole.cached(_prose)[files]
        for key, file in sorted(zip(keys.tolist(), files.tolist(), strict=True)):
            self._check()
            for ordinal, symbol in enumerate(view.symbols(file)):
                wanted = not self._kinds or symbol.kind in self._kinds
                if wanted and query.distance_to(symbol.container, view.path(file)) is not None:
                    yield (key,), located_at(view, file, ordinal)


def _order(ranked: tuple[tuple[int, ...], Located]) -> tuple[object, ...]:
    rank, located = ranked
    return rank, located.symbol.name, located.file, located.ordinal


def _prose(view: View) -> Mask:
    return view.in_language(*PROSE_LANGUAGES)


def _roles(view: View, files: Ints) -> Ints:
    """Judged on first use, since all the paths of a large repository would take a second."""
    roles = view.paths.cached(_unjudged)
    for file in set(files[roles[files] < 0].tolist()):
        roles[file] = role_of(view.path(file))
    return roles[files]


def _unjudged(paths: PathTable) -> Ints:
    return np.full(len(paths), -1, np.int64)
