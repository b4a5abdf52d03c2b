"""Makes one answer of those that the workspace's folders gave."""

import itertools
from collections.abc import Sequence

from whereat.protocol.results import Answer, HitT, Pending

_CONFIDENCE_RANKS: dict[object, int] = {"high": 0, "low": 1, "none": 2}


def merged(answers: Sequence[Answer[HitT]], failures: Sequence[str]) -> Answer[HitT]:
    """The folders' hits take turns, since their scores do not compare.

    The surest answer goes first, and gives the fields that cannot be added up.
    """
    answers = sorted(answers, key=lambda answer: _CONFIDENCE_RANKS.get(answer.get("confidence"), 0))
    turns = itertools.zip_longest(*(answer["results"] for answer in answers))
    return {
        **answers[0],
        "results": [hit for turn in turns for hit in turn if hit],
        "problems": [*failures, *(text for answer in answers for text in answer.get("problems", ()))],
        "unchecked": any(answer.get("unchecked") for answer in answers),
        "truncated": any(answer["truncated"] for answer in answers),
        "pending": Pending(
            files=sum(answer["pending"]["files"] for answer in answers),
            vectors=sum(answer["pending"]["vectors"] for answer in answers),
        ),
    }
