"""Which files of a view a search may return: by scope, by being tests, by its operators, and by age."""

import math
import re
import time
from collections.abc import Callable
from datetime import datetime

import numpy as np

from whereat.analysis.roles import Role
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.search import SearchRequest
from whereat.search.operators import Operators
from whereat.search.ranking.corpus import Corpus
from whereat.search.ranking.paths import PathFacts
from whereat.search.ranking.query import Query
from whereat.store.arrays import Mask
from whereat.store.view import View

# When a path was last modified, in Unix seconds.
Modified = Callable[[str], float | None]

_AGE = re.compile(
    r"(\d{1,9}(?:\.\d+)?) ?(s|m|h|d|w|mo|y|(?:second|minute|hour|day|week|month|year)s?)(?: ago)?"
)
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800, "mo": 2_592_000, "y": 31_536_000}


def corpus_of(
    view: View, request: SearchRequest, query: Query, operators: Operators, modified: Modified | None = None
) -> Corpus:
    tests = request.tests if isinstance(request.tests, str) else "include" if request.tests else "exclude"
    favoured = query.asks_for | ({Role.TEST} if tests in ("include", "only") else set())
    if request.fusion == "rrf":
        favoured = frozenset(Role)
    corpus = view.cached(_corpus, request.scope, tests, favoured, operators)
    if request.since is None:
        return corpus
    # Not cached, since a file can be touched without the view's changing.
    times = np.array([when or 0 for when in map(modified or view.about.modified, view.paths.names)])
    return Corpus(corpus.view, corpus.allowed & (times >= moment(request.since)), favoured)


def moment(since: float | str) -> float:
    """Unix seconds. A date or time with no zone is local."""
    text = str(since).strip()
    if age := _AGE.fullmatch(text.lower()):
        return time.time() - float(age[1]) * _SECONDS["mo" if age[2].startswith("mo") else age[2][0]]
    try:
        found = datetime.fromisoformat(text).timestamp() if "-" in text[1:] else float(text)
    except (ValueError, OverflowError):
        found = math.nan
    if not math.isfinite(found):
        raise WhereatError(
            "bad_request",
            f"`since` is not a time: {text[:80]!r}.",
            "Give a date such as 2025-03-01, an age such as 3d, 12h or 2w, or Unix seconds.",
        )
    return found


def _corpus(view: View, scope: str, tests: str, favoured: frozenset[Role], operators: Operators) -> Corpus:
    facts = view.paths.cached(PathFacts)
    allowed: Mask = view.table["chunks"] > 0
    if scope != "all":
        # A name does not tell that a file is mail, which its first lines do.
        allowed &= (facts.prose | view.in_language("mail")) == (scope == "docs")
    if tests in ("exclude", "only"):
        allowed &= (facts.role == Role.TEST) == (tests == "only")
    if operators:
        allowed &= operators.files(view)
    return Corpus(view.whole, allowed, favoured)
