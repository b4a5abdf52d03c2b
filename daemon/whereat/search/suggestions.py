"""Names that a user may have meant by one that is unknown. They are offered, never put in its place."""

from collections.abc import Callable

from rapidfuzz.distance import OSA

from whereat.analysis.model import Symbol
from whereat.analysis.prose import HEADING
from whereat.analysis.roles import role_of
from whereat.search.name_query import NameQuery, Tier
from whereat.search.symbols import find_symbols
from whereat.store.name_list import fold
from whereat.store.view import View

MOST_SUGGESTIONS = 5
# Symbols to look at for each guess. Many share a name.
_CANDIDATES = 50


def near_names(view: View, name: str, check: Callable[[], None] = lambda: None) -> list[str]:
    """Names that `definition` finds, nearest first. Those for a qualified name are qualified too."""
    name = name.strip().removesuffix("()")
    symbols = _like(view, name, check)
    if not (member := NameQuery(name).qualified):
        return _nearest(name, [symbol.name for symbol in symbols])
    # The slip may be in the container's name, or the member may be another container's.
    if not symbols and member.qualifiers:
        containers = _nearest(
            member.qualifiers[-1], [each.name for each in _like(view, member.qualifiers[-1], check)]
        )
        symbols = [
            each for container in containers for each in _like(view, f"{container}.{member.typed}", check)
        ]
    if not symbols:
        elsewhere = _like(view, member.typed, check)
        symbols = [each for each in elsewhere if member.distance(Tier.TYPO, each.name) is not None]
    return _nearest(name, [".".join(filter(None, (each.container, each.name))) for each in symbols])


def near_targets(view: View, target: str, check: Callable[[], None]) -> list[str]:
    """As `near_names`, for what may also be a file's name without its folders."""
    paths = [path for path in view.paths.names if path.endswith("/" + target)]
    return sorted(paths, key=role_of)[:MOST_SUGGESTIONS] or (
        [] if "/" in target else near_names(view, target, check)
    )


def _like(view: View, name: str, check: Callable[[], None]) -> list[Symbol]:
    matches = find_symbols(view, name, _CANDIDATES, None, check) if name else []
    return [match.located.symbol for match in matches if match.located.symbol.kind != HEADING]


def _nearest(typed: str, names: list[str]) -> list[str]:
    """By edit distance. Equally near names keep their order, which has source before tests."""
    return sorted(dict.fromkeys(names), key=lambda name: OSA.distance(fold(typed), fold(name)))[
        :MOST_SUGGESTIONS
    ]
