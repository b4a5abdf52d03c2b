"""Makes the hits of `log` from commits, and from what they did."""

import itertools
from collections.abc import Iterator, Sequence
from typing import cast

from whereat.analysis.roles import role_of
from whereat.analysis.terms import terms
from whereat.graph.imports.declarations import qualified
from whereat.history.hunks import unified
from whereat.history.past import Past, Place, Unreadable
from whereat.history.trail import Event
from whereat.history.wording import subject_and_body
from whereat.protocol.exact_names import with_path
from whereat.protocol.requests.history import CommitHit, PastPlace
from whereat.protocol.results import CommitFields
from whereat.sources.commits import Commit
from whereat.store.hits import line_hit, shortened

MOST_LINES = 5000
_LONGEST_SUBJECT, _LONGEST_BODY = 1000, 20_000
_MOST_FILES = 20


def commit_fields(commit: Commit, tag: str | None) -> CommitFields:
    subject, body = subject_and_body(commit.message)
    return {
        "commit": commit.id,
        "subject": _cut(subject, _LONGEST_SUBJECT),
        "body": _cut(body, _LONGEST_BODY),
        "author": commit.author,
        "email": commit.email,
        "time": commit.time,
        "author_time": commit.author_time,
        "tag": tag,
    }


def event_hit(past: Past, event: Event, fields: CommitFields, is_gone: bool, with_patch: bool) -> CommitHit:
    """The event by which a target `is_gone` is at its last place, and shows its last text."""
    shown = event.old if is_gone or not event.new else event.new
    assert shown
    hit = cast(CommitHit, {**_place(past, shown, with_patch or is_gone), **fields, "change": event.change})
    if event.parent and event.old:
        hit["parent"] = event.parent
    if event.old and event.new and is_gone:
        hit["after"] = _place(past, event.new, with_patch)
        hit["renamed_to"] = qualified(event.new.symbol) if event.new.symbol else event.new.file.path
    elif event.old and event.new:
        hit["before"] = _place(past, event.old, with_patch)
    if with_patch:
        lines = list(itertools.islice(_patch(past, event), MOST_LINES + 1))
        hit["patch"] = "".join(f"{line}\n" for line in shortened(lines[:MOST_LINES]))
        if lines[MOST_LINES:]:
            hit["patch_truncated"] = True
    return hit


def matched_hit(fields: CommitFields, paths: Sequence[str], count: int, query: Sequence[str]) -> CommitHit:
    """`paths` are those to offer, of `count` changed files. Source comes first, then what the query names."""
    wanted = set(query)
    paths = sorted(paths, key=lambda path: (role_of(path), -len(wanted.intersection(terms(path)))))
    return cast(
        CommitHit,
        {
            **line_hit(paths[0] if paths else "", 1, 1, 1, fields["subject"]),
            **fields,
            "files": list(map(with_path, paths[:_MOST_FILES])),
            "file_count": count,
        },
    )


def _place(past: Past, place: Place, whole: bool) -> PastPlace:
    """Reading a blob for each hit would take most of the time of a trail that is known."""
    if whole or not place.symbol:
        return _read_place(past, place, whole)
    key = "place", place, past.rules.reading(place.file.path)
    if kept := past.store.kept(key):
        return cast(PastPlace, {**kept[0], "span": list(kept[0]["span"])})
    if (read := _read_place(past, place, whole))["text"]:
        past.store.keep([(key, [read])])
    return read


def _read_place(past: Past, place: Place, whole: bool) -> PastPlace:
    """Its `text` is all of its lines if `whole`, and else the line of its name."""
    symbol, path = place.symbol, place.file.path
    lines = _lines(past, place) or [""]
    if symbol and not whole:
        text = lines[min(symbol.line - place.first, len(lines) - 1)]
        hit = line_hit(path, symbol.line, symbol.column, symbol.column + len(symbol.name), text)
    else:
        shown = shortened(lines[: MOST_LINES if whole else 1])
        hit = line_hit(path, place.first, 1, len(shown[-1]) + 1, "")
        hit["text"], hit["end_line"] = "\n".join(shown), place.first + len(shown) - 1
    shown_place = cast(PastPlace, {**hit, "span": [place.first, place.first + len(lines) - 1]})
    if whole and lines[MOST_LINES:]:
        shown_place["text_truncated"] = True
    if symbol:
        shown_place |= {"name": symbol.name, "kind": symbol.kind, "container": symbol.container}
        shown_place["signature"] = symbol.signature
    elif not place.last:
        shown_place |= {"name": path.rpartition("/")[2], "kind": "file"}
    return shown_place


def _patch(past: Past, event: Event) -> Iterator[str]:
    old, new = _lines(past, event.old), _lines(past, event.new)
    if old is None or new is None:
        return iter(())
    return unified(old, event.old.first if event.old else 1, new, event.new.first if event.new else 1)


def _lines(past: Past, place: Place | None) -> list[str] | None:
    """None for a file that is not text, or not to be had."""
    try:
        return past.lines_at(place) if place else []
    except Unreadable:
        return None


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most] + "…"
