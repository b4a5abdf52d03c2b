"""Where a list of hits stops being worth reading, and how sure an answer is."""

import math
from collections.abc import Sequence
from itertools import pairwise

# A knee is looked for among this many scores, whatever page is asked for.
KNEE_WINDOW = 30
_LEAST_DROP = 0.3
_TIMES_THE_USUAL = 2.5
# Odds of five to one, so that the answers above it are right nine times in ten.
_SURE = math.log(5)


def knee(scores: Sequence[float]) -> int:
    """How many of some falling scores come before their largest drop; all, if none stands out."""
    drops = [higher - lower for higher, lower in pairwise(scores)]
    if not drops:
        return len(scores)
    deepest = max(drops)
    place = drops.index(deepest)
    usual = (sum(drops) - deepest) / max(len(drops) - 1, 1)
    real = deepest > _LEAST_DROP * scores[place] and deepest > _TIMES_THE_USUAL * usual
    return place + 1 if real else len(scores)


def confidence(margin: float, first_is_right: float) -> str:
    """Both are log-odds: that the corpus has an answer, above its floor, and that the first hit is that."""
    if margin < 0:
        return "none"
    return "high" if first_is_right >= _SURE else "low"
