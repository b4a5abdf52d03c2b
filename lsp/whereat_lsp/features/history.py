"""`whereat/history`: the commits that changed a symbol, each with the two texts that an editor compares."""

from typing import TypedDict

from whereat.protocol import commit_words, methods
from whereat.protocol.requests.base import MAX_WAIT_MS
from whereat.protocol.requests.history import CommitHit, PastPlace
from whereat_lsp.session import Params, Session

_MOST_COMMITS = 50


class Side(TypedDict):
    """One half of a diff. `label` is fit for a tab's name, and ends in the file's own name."""

    label: str
    text: str


class Entry(TypedDict):
    commit: str
    subject: str
    byline: str
    change: str
    old: Side
    new: Side


async def history(session: Session, params: Params) -> object:
    """`params` has a `target`, or else a place. With `end_line` the place is some lines, and not a symbol."""
    asked = dict(params)
    if "line" in asked:
        path, line, column, last = (asked.pop(name, None) for name in ("path", "line", "column", "end_line"))
        asked["target"] = f"{path}:{line}-{last}" if last else f"{path}:{line}:{column}"
    elif "target" not in asked:
        asked["target"] = asked.pop("path", "")
    answer = await session.ask(
        methods.LOG, {"limit": _MOST_COMMITS, "wait_ms": MAX_WAIT_MS, **asked, "patch": True}
    )
    gaps = list(commit_words.of_log(answer))
    if answer["truncated"]:
        gaps.append(f"These are the latest {len(answer['results'])} commits. `whereat log` lists more.")
    entries = list(map(_entry, answer["results"]))
    return {**answer, "results": entries, "gaps": gaps}


def _entry(hit: CommitHit) -> Entry:
    is_in_parent = hit.get("change") == "removed" or "after" in hit
    old, new = (hit, hit.get("after")) if is_in_parent else (hit.get("before"), hit)
    short = hit["commit"][: commit_words.SHORT_ID]
    return {
        "commit": hit["commit"],
        "subject": hit["subject"],
        "byline": commit_words.byline(hit),
        "change": commit_words.change_of(hit),
        "old": _side(f"{short}^", old, hit),
        "new": _side(short, new, hit),
    }


def _side(revision: str, place: PastPlace | None, hit: CommitHit) -> Side:
    return {"label": f"{revision}/{(place or hit)['path']}", "text": place["text"] + "\n" if place else ""}
