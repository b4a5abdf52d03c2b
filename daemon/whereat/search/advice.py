"""Says which parameters are worth trying next, and why."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from whereat.protocol.requests.search import Advice, SearchRequest
from whereat.search.operators import Operators


@dataclass(frozen=True, kw_only=True)
class Outcome:
    hits: int
    confidence: str
    exact: bool = False  # Whether a route answered, and not the ranker.
    abstained: bool = False
    trimmed: bool = False
    lacks_vectors: bool = False
    corrections: dict[str, str] = field(default_factory=dict)
    operators: Operators = field(default_factory=Operators)
    text: str = ""  # The query without its operators.


def advise(request: SearchRequest, outcome: Outcome) -> list[Advice]:
    return [Advice(reason=reason, params=params) for reason, params in _suggestions(request, outcome)]


def _suggestions(request: SearchRequest, outcome: Outcome) -> Iterator[tuple[str, dict[str, object]]]:
    if outcome.corrections:
        changes = " and ".join(f"`{right}` for `{wrong}`" for wrong, right in outcome.corrections.items())
        yield f"Corrected the spelling: searched with {changes}.", {"verbatim": True}
    for operator in outcome.operators.unknown[:1]:
        yield (
            f"`{operator[:100]}` names no language or kind, so it was searched for as text.",
            {"verbatim": True},
        )
    if outcome.abstained:
        yield "Nothing matches well; the nearest hits were left out.", {"cut": "none"}
    elif outcome.trimmed:
        yield "Weaker hits were left out.", {"cut": "none"}
    elif outcome.confidence == "none" and outcome.hits:
        yield "Nothing matches well; these are only the nearest hits.", {"cut": "calibrated"}
    elif outcome.confidence == "low" and outcome.hits > 1 and request.cut == "none":
        yield "No hit stands out, so the first may not be the one.", {"cut": "knee"}
    if outcome.lacks_vectors and request.mode == "semantic":
        yield (
            "No vectors are ready, so only words were matched. See `whereat model status`.",
            {"mode": "text"},
        )
    if outcome.confidence == "high":
        if outcome.exact and outcome.text and request.mode == "auto":
            yield "These are exact answers; related places can be ranked with them.", {"mode": "hybrid"}
        return
    if request.scope != "all":
        yield f"Only {request.scope} was searched.", {"scope": "all"}
    if request.tests in (False, "exclude", "only"):
        yield "The choice of tests left files out.", {"tests": "include"}
    unset: dict[str, object] = {"path": [], "language": None, "since": None}
    if filters := {name: value for name, value in unset.items() if getattr(request, name)}:
        yield f"Files were left out by {' and '.join(filters)}.", filters
    if outcome.operators and outcome.text:
        yield "Files were left out by the query's operators.", {"query": outcome.text}
    if request.mode not in ("auto", "hybrid"):
        yield f"Only the {request.mode} mode ran.", {"mode": "auto"}
    elif request.mode == "auto" and request.quality != "thorough":
        yield "Symbols and references can be searched as well.", {"quality": "thorough"}
    if not (request.everywhere or request.in_ or request.branch):
        yield "Other repositories and collections were not searched.", {"everywhere": True, "root": None}
