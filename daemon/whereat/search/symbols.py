"""Finds the symbols of a view by name, best first. A looser tier is tried only while hits are lacking."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from whereat.analysis.captures import SCOPE_OF_KIND
from whereat.analysis.configuration import CONFIGURATION_KINDS
from whereat.analysis.prose import HEADING
from whereat.protocol.errors import WhereatError
from whereat.search.name_query import NameQuery, Tier
from whereat.search.symbol_ranking import Rank, SymbolRanking
from whereat.store.view import Located, View

KINDS = sorted([*SCOPE_OF_KIND, HEADING])
_TIERS = tuple(Tier)
_SHORTEST_SUBSTRING = 2
# More than the first number of any rank.
_AFTER_CODE = 1 << 40


class Match(NamedTuple):
    tier: Tier
    # Orders the matches of a tier, also between views.
    rank: Rank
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
    return _Search(view, limit, kind, check, of_configuration=False).find(query, loosest)


def with_configuration(
    view: View, query: str, limit: int, kind: str | None, check: Callable[[], None]
) -> list[Match]:
    """As `find_symbols`, with the entries of configuration after all code.

    As among code, a name that was typed in full ends all guesses, and one that holds the query ends typos.
    """
    in_code = _Search(view, limit, kind, check, of_configuration=False)
    found = in_code.find(query, Tier.TYPO)
    sure = sum(each.tier <= Tier.SUBSTRING for each in found)
    if sure == limit or kind in KINDS or not in_code.has_passed_over():
        return found
    in_configuration = _Search(view, limit, kind, check, of_configuration=True)
    entries = in_configuration.find(query, Tier.SUBSTRING if found else Tier.TYPO)
    if not entries:
        return found
    loosest = Tier.SUBSTRING if entries[0].tier is Tier.EXACT else Tier.INITIALS
    last = [
        Match(max(tier, Tier.INITIALS), (_AFTER_CODE, tier, *rank), located)
        for tier, rank, located in entries
    ]
    return [*(each for each in found if each.tier <= loosest), *last][:limit]


def merged(found: Iterable[tuple[View, list[Match]]]) -> Iterator[tuple[View, Match]]:
    """The matches of several views, best first. Of equals, those of an earlier view come first."""
    each = ([(view, match) for match in matches] for view, matches in found)
    return heapq.merge(*each, key=lambda pair: (pair[1].tier, pair[1].rank, pair[1].located.symbol.name))


class _Search:
    def __init__(
        self, view: View, limit: int, kind: str | None, check: Callable[[], None], of_configuration: bool
    ) -> None:
        if kind and kind not in (kinds := sorted([*KINDS, *CONFIGURATION_KINDS])):
            raise WhereatError(
                "bad_request", f"There is no kind `{kind[:100]}`.", f"The kinds: {', '.join(kinds)}."
            )
        self._of_configuration = of_configuration
        self.found: list[Match] = []
        self._view, self._limit, self._kind, self._check = view, limit, kind, check
        self._taken: set[tuple[int, int]] = set()
        self._rankings: dict[NameQuery, SymbolRanking] = {}

    def find(self, query: str, loosest: Tier) -> list[Match]:
        whole = NameQuery(query.strip().encode(errors="replace").decode().replace("\0", "?"))
        readings = [reading for reading in (whole, whole.qualified) if reading]
        for tier in _TIERS[: loosest + 1]:
            for reading in readings:
                if self.lacks(tier, reading):
                    self.run(tier, reading)
        return self.found

    def has_passed_over(self) -> bool:
        """If not, a second search for the entries of configuration would find none."""
        return any(ranking.has_passed_over for ranking in self._rankings.values())

    def lacks(self, tier: Tier, query: NameQuery) -> bool:
        """Whether a tier is worth trying. Guesses would only bury a name that was typed in full."""
        if len(self.found) >= self._limit:
            return False
        if not query.folded:
            return tier is Tier.PREFIX
        # `Class.fil` that has found members is not read again as one name.
        if tier > Tier.PREFIX and self.found and query.qualified:
            return False
        exact = bool(self.found) and self.found[0].tier is Tier.EXACT
        match tier:
            case Tier.HUMPS:
                return query.is_capitals or (not exact and query.marks_humps)
            case Tier.WORDS | Tier.SUBSTRING:
                return len(query.folded.encode()) >= _SHORTEST_SUBSTRING
            case Tier.INITIALS:
                return not exact and len(query.letters) > 1 and not query.marks_humps
            case Tier.TYPO:
                return query.max_edits > 0 and not (self.found and self.found[0].tier < Tier.INITIALS)
        return True

    def run(self, tier: Tier, query: NameQuery) -> None:
        if query not in self._rankings:
            self._rankings[query] = SymbolRanking(
                self._view, query, self._kind, self._check, self._of_configuration
            )
        ranking = self._rankings[query]
        for rank, located in ranking.of_tier(tier, self._limit) if query.folded else ranking.listed():
            if located[:2] not in self._taken:
                self._taken.add(located[:2])
                self.found.append(Match(tier, rank, located))
                if len(self.found) == self._limit:
                    return
