"""Turns what a user names into the places whose history is followed, in the commit that a view is of."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from whereat.analysis.extraction import DOCUMENT_LANGUAGES
from whereat.graph.imports.declarations import qualified
from whereat.graph.nodes import files_at, nodes_named
from whereat.graph.references import Navigator
from whereat.history.past import IN_VIEW, File, Past, Place, Unreadable
from whereat.history.trail import End, Event, subject_of
from whereat.protocol.errors import WhereatError, did_you_mean
from whereat.protocol.requests.history import Change
from whereat.sources.commits import ChangedFile
from whereat.store.view import View

# A name that means more is too vague to have one history.
MOST_TARGETS = 6

_LINES = re.compile(r"(.+?):([1-9]\d{0,8})(?:[-,]([1-9]\d{0,8})|(:\d+)?)", re.S)


class Start(NamedTuple):
    """Where a trail starts. `place` is in `commit`, and is None for what no commit has."""

    name: str  # As a `target`.
    commit: str
    place: Place | None
    uncommitted: Change | None = None
    removal: Event | None = None  # Of something that is gone. Its `new` is where that went.
    end: End | None = None


class Folder(NamedTuple):
    path: str


def name_of(place: Place) -> str:
    if place.symbol:
        return f"{place.file.path}:{qualified(place.symbol)}"
    return f"{place.file.path}:{place.first}-{place.last}" if place.last else place.file.path


def places_named(view: View, target: str, check: Callable[[], None]) -> list[Place] | Folder:
    """In the view. Empty if it has no such thing."""
    at = None if files_at(view, target) else _LINES.fullmatch(target)
    if at and at[3]:
        return [lines_in(view, at[1], int(at[2]), int(at[3]))]
    if at:
        line = lines_in(view, at[1], int(at[2]), int(at[2]))
    try:
        nodes = nodes_named(view, Navigator(view, check), target)
    except WhereatError as error:
        if error.code != "not_found":
            raise
        return []
    places = []
    for node in nodes:
        file = File(view.path(node.file), IN_VIEW)
        if not node.is_file:
            places.append(Place.of(file, view.symbols(node.file)[node.ordinal]))
        elif at:
            places.append(line)
        elif file.path != (path := view.relative(target)) and files_at(view, target):
            return Folder("" if path in (".", view.about.root) else path)
        # A document is followed by its path, as any binary file is.
        elif view.language(node.file) not in DOCUMENT_LANGUAGES:
            places.append(Place(file))
    return refuse_if_vague(target, places)


def refuse_if_vague(target: str, places: list[Place]) -> list[Place]:
    names = list(dict.fromkeys(map(name_of, places)))
    if len(names) > MOST_TARGETS:
        raise WhereatError(
            "bad_request",
            f"`{target[:200]}` may mean {len(names):,} things.",
            did_you_mean(names[:MOST_TARGETS]),
        )
    return places


def lines_in(view: View, path: str, first: int, last: int) -> Place:
    """A range may reach past the file's end, but not start there."""
    file = view.require(path)
    if view.language(file) in DOCUMENT_LANGUAGES:
        message = f"The lines of {view.path(file)} are extracted, and have no history."
        raise WhereatError("bad_request", message, "`log` with its path lists the commits of the whole file.")
    count = len(view.lines(file))
    if first > min(count, last):
        problem = f"{view.path(file)} has {count:,} lines, so it has no line {first:,}."
        message = problem if first > count else f"The lines {first} to {last} end before they start."
        raise WhereatError("bad_request", message, "Lines count from 1.")
    return Place(File(view.path(file), IN_VIEW), first, min(last, count))


def committed(past: Past, commit: str, place: Place, edits: Callable[[], Sequence[ChangedFile]]) -> Start:
    """The same thing in the commit. `edits` gives the files in which the view differs from that."""
    subject, name = subject_of(place), name_of(place)
    try:
        file = past.file_at(commit, place.file.path)
        if file and past.text(file) == past.text(place.file):
            return Start(name, commit, place._replace(file=file))
        old = (file and subject.counterpart(past, place, file)) or subject.origin(past, place, edits())
        return Start(name, commit, old, subject.difference(past, old, place) if old else "added")
    except Unreadable as error:
        return Start(name, commit, None, end=End(commit, str(error.reason)))
