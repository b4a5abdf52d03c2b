"""Says which parameters are worth trying next, and why."""

from collections.abc import Iterator
from dataclasses import dataclass

from whereat.protocol.requests.search import Advice, SearchRequest


@dataclass(frozen=True, kw_only=True)
class Outcome:
    hits: int
    confidence: str
    exact: bool = False  # Whether a route answered, and not the ranker.
    abstained: bool = False
    trimmed: bool = False
    lacks_vectors: bool = False


def advise(request: SearchRequest, outcome: Outcome) -> list[Advice]:
    return [Advice(reason=reason, params=params) for reason, params in _suggestions(request, outcome)]


def _suggestions(request: SearchRequest, outcome: Outcome) -> Iterator[tuple[str, dict[str, object]]]:
    if outcome.abstained:
        yield "Nothing matches well; the nearest hits were left out.", {"cut": "none"}
    elif outcome.trimmed:
        yield "Weaker hits were left out.", {"cut": "none"}
    elif outcome.confidence == "none" and outcome.hits:
        yield "Nothing matches well; these are only the nearest hits.", {"cut": "calibrated"}
    elif outcome.confidence == "low" and outcome.hits > 1 and request.cut == "none":
        yield "The match is weak, so the later hits may be noise.", {"cut": "knee"}
    if outcome.lacks_vectors and request.mode == "semantic":
        yield (
            "No vectors are ready, so only words were matched. See `whereat model status`.",
            {"mode": "text"},
        )
    if outcome.confidence == "high":
        if outcome.exact and request.mode == "auto":
            yield "These are exact answers; related places can be ranked with them.", {"mode": "hybrid"}
        return
    if request.scope != "all":
        yield f"Only {request.scope} was searched.", {"scope": "all"}
    if request.tests in (False, "exclude", "only"):
        yield "The choice of tests left files out.", {"tests": "include"}
    unset: dict[str, object] = {"path": [], "language": None, "since": None}
    if filters := {name: value for name, value in unset.items() if getattr(request, name)}:
        yield f"Files were left out by {' and '.join(filters)}.", filters
    if request.mode not in ("auto", "hybrid"):
        yield f"Only the {request.mode} mode ran.", {"mode": "auto"}
    elif request.mode == "auto" and request.quality != "thorough":
        yield "Symbols and references can be searched as well.", {"quality": "thorough"}
    if not (request.everywhere or request.in_ or request.branch):
        yield "Other repositories and collections were not searched.", {"everywhere": True, "root": None}
