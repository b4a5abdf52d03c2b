"""Turns a store's tallies into hit rates."""

from collections import Counter, defaultdict
from typing import get_args

from whereat.pool.storage import Outcome, Usage
from whereat.protocol.requests.pool import HitRate, WebStats


def summarise(usage: Usage) -> WebStats:
    by_size: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for (size, outcome), count in sorted(usage.tallies.items()):
        by_size[size][outcome] = count
    total = sum(by_size.values(), Counter[str]())
    overall = _rate(total)
    return {
        **overall,
        "entries": usage.entries,
        "bytes": usage.bytes,
        "calls_saved": overall["hits"],
        "outcomes": {outcome: total[outcome] for outcome in get_args(Outcome)},
        "curve": [{"size": size, **_rate(outcomes)} for size, outcomes in by_size.items()],
    }


def _rate(outcomes: Counter[str]) -> HitRate:
    hits, questions = outcomes["exact"] + outcomes["similar"], outcomes.total()
    return {"questions": questions, "hits": hits, "hit_rate": round(hits / max(1, questions), 4)}
