"""Puts an answer about history into words, with where it is short, so that every client says the same."""

from __future__ import annotations

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from whereat.protocol.requests.history import BlameAnswer, BlameHit, CommitHit, LogAnswer, PastPlace

SHORT_ID = 10
_MOST_ENDS = 3
_REMEDIES = {
    "shallow clone": "This is a shallow clone. `git fetch --unshallow` brings the rest.",
    "not downloaded": "This clone lacks old files, and whereat downloads nothing.",
}


def day(seconds: int) -> str:
    """In this machine's zone. A commit can claim any time at all."""
    return time.strftime("%Y-%m-%d", time.localtime(min(max(seconds, 0), 2**37)))


def byline(hit: CommitHit | BlameHit) -> str:
    tag = f", in {hit['tag']}" if hit["tag"] else ""
    return f"{day(hit['time'])}, {hit['author']}{tag}"


def name_of(place: PastPlace) -> str:
    """A symbol's full name. Empty for a file or some lines."""
    parts = (place.get("container"), place.get("name")) if "signature" in place else ()
    return ".".join(filter(None, parts))


def change_of(hit: CommitHit) -> str:
    """Such as `body`, or `renamed from Cart.sum`."""
    change = hit.get("change", "")
    other, way = (hit["after"], "to") if "after" in hit else (hit.get("before"), "from")
    if not other or change not in ("moved", "renamed"):
        return change
    path = other["path"] if other["path"] != hit["path"] else ""
    name = name_of(other) if name_of(other) != name_of(hit) else ""
    return f"{change} {way} {':'.join(filter(None, (path, name)))}"


def of_log(answer: LogAnswer) -> Iterator[str]:
    if answer["uncommitted"] == "added":
        yield "This is not committed yet, so it has no history."
    elif answer["uncommitted"]:
        yield f"It also has a change that is not committed: {answer['uncommitted']}."
    pending = answer["pending_commits"]
    if pending["words"]:
        yield f"The answer may be incomplete, with {pending['words']:,} commits still being read."
    elif pending["names"] and not answer["results"]:
        yield f"Nothing so far, with the changes of {pending['names']:,} older commits still being read."
    elif count := max(pending["names"], answer["pending"]["vectors"]):
        yield f"Ranking will improve: {count:,} commits go by their words alone so far."
    yield from of_ends(answer)


def of_ends(answer: LogAnswer | BlameAnswer) -> Iterator[str]:
    by_reason: dict[str, list[str]] = {}
    for end in answer["ends"]:
        by_reason.setdefault(end["reason"], []).append(end["commit"][:SHORT_ID])
    for reason, commits in by_reason.items():
        listed = ", ".join(commits[:_MOST_ENDS]) + (" and others" if commits[_MOST_ENDS:] else "")
        remedy = _REMEDIES.get(reason)
        yield f"History ends at {listed}. {remedy}" if remedy else f"History ends at {listed}: {reason}."
