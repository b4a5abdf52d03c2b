"""Follows a file, some lines or a symbol back from a commit, and lists the commits that changed it.

Git says which commits changed the file. At each, the subject is looked for in the parent's version of that
file, and failing that in all that the commit changed, which finds moves and renames. A merge that took the
subject whole from one parent leads only to that parent.
"""

import contextlib
import heapq
import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from whereat.analysis.digests import digest_of
from whereat.analysis.model import Symbol
from whereat.history.past import File, Past, Place, Unreadable
from whereat.history.subjects import FileSubject, LinesSubject, Subject
from whereat.history.symbols import SymbolSubject
from whereat.protocol.reasons import Reason
from whereat.protocol.requests.history import Change
from whereat.sources.commits import Version

# Raise it whenever the same commits would give another trail, so that kept ones expire.
VERSION = 2
SHALLOW = "shallow clone"
# What was removed and put back, as by a revert, is followed through a gap of so many changes of its file.
_LONGEST_GAP = 20


class Event(NamedTuple):
    """What one commit did to the subject. `old` is in the commit `parent`."""

    commit: str
    time: int
    change: Change
    new: Place | None
    old: Place | None = None
    parent: str | None = None


class End(NamedTuple):
    """What `commit` did to the subject cannot be told, nor anything before it."""

    commit: str
    reason: str


class Trail(NamedTuple):
    events: Sequence[Event]
    ends: Sequence[End]


def subject_of(place: Place) -> Subject:
    return SymbolSubject() if place.symbol else LinesSubject() if place.last else FileSubject()


def trail(past: Past, commit: str, place: Place, count: int | None, with_layout: bool) -> Trail:
    """The first `count` events from `commit` back, or all. `place` is in that commit."""

    def shown(events: Sequence[Event]) -> list[Event]:
        return [event for event in events if with_layout or event.change != "layout"]

    try:
        start = past.version(commit, place.file.path)
    except Unreadable as error:
        return Trail([], [End(commit, error.reason)])
    assert start
    language = past.language(place.file.path)
    what = start.commit, place[:3], place.symbol and place.symbol[:5]
    key = "trail", VERSION, digest_of(language), repr(past.rules.settings), what
    if kept := past.store.kept(key):
        is_whole, rows, ends = kept
        known = shown(list(map(_event, rows)))
        if is_whole or (count is not None and len(known) >= count):
            return Trail(known[:count], list(map(End._make, ends)))
    walk, events, is_whole, found = _Walk(past, subject_of(place)), [], True, 0
    for event in walk.events(start, place):
        events.append(event)
        if (found := found + len(shown([event]))) == count:
            is_whole = False
            break
    # What is absent may be fetched later.
    if not any(end.reason in (Reason.ABSENT, Reason.FAILED) for end in walk.ends):
        past.store.keep([(key, (is_whole, events, walk.ends))])
    return Trail(shown(events), walk.ends)


def _event(row: Sequence[Any]) -> Event:
    commit, time, change, new, old, parent = row
    return Event(commit, time, change, new and _place(*new), old and _place(*old), parent)


def _place(file: Sequence[Any], first: int, last: int, symbol: Sequence[Any] | None) -> Place:
    return Place(File._make(file), first, last, Symbol._make(symbol) if symbol else None)


class _Walk:
    def __init__(self, past: Past, subject: Subject) -> None:
        self.ends: list[End] = []
        self._past, self._subject = past, subject
        self._queue: list[tuple[int, int, Version, Place | Event]] = []
        self._seen: set[tuple[str, File, int, int]] = set()
        self._order = itertools.count()

    def events(self, start: Version, place: Place) -> Iterator[Event]:
        """Newest first, and one for each commit."""
        self._push(start, place)
        told: set[str] = set()
        while self._queue:
            _, _, version, item = heapq.heappop(self._queue)
            try:
                for event in [item] if isinstance(item, Event) else self._step(version, item):
                    if event.commit not in told:
                        told.add(event.commit)
                        yield event
            except Unreadable as error:
                self.ends.append(End(version.commit, str(error.reason)))

    def _push(self, version: Version, item: Place | Event) -> None:
        if isinstance(item, Place):
            if (key := (version.commit, item.file, item.first, item.last)) in self._seen:
                return
            self._seen.add(key)
        heapq.heappush(self._queue, (-version.time, next(self._order), version, item))

    def _step(self, version: Version, place: Place) -> Iterator[Event]:
        past, subject = self._past, self._subject
        if version.commit in past.cut_off:
            self.ends.append(End(version.commit, SHALLOW))
            return
        olds = self._in_parents(version, place)
        changes = [subject.difference(past, old, place) for _, old in olds]
        if None in changes:
            self._push(*olds[changes.index(None)])
            return
        for earlier, old in olds:
            self._push(earlier, old)
        if not olds:
            parent = next(iter(version.parents), None)
            yield Event(version.commit, version.time, "added", place, None, parent)
            self._bridge_gap(version, place)
        elif (change := changes[0]) and (len(olds) == 1 or self._has_lines_of_its_own(place, olds)):
            # For a merge, the old version is named by the commit that made it.
            parent = version.parents[0] if len(version.parents) == 1 else olds[0][0].commit
            yield Event(version.commit, version.time, change, place, olds[0][1], parent)

    def _in_parents(self, version: Version, place: Place) -> list[tuple[Version, Place]]:
        """The subject in each parent that has it, with the commit that last changed its file there."""
        past, subject = self._past, self._subject
        olds = list(filter(None, (self._in_file(commit, place) for commit in version.earlier)))
        if len(olds) == len(version.parents) or (
            version.parents[1:] and any(subject.difference(past, old, place) is None for _, old in olds)
        ):
            return olds
        olds = []
        for parent in version.parents:
            if version.parents[1:] and (found := self._in_file(parent, place)):
                olds.append(found)
            elif old := subject.origin(past, place, past.changed_between(parent, version.commit)):
                earlier = past.version(parent, old.file.path)
                assert earlier
                olds.append((earlier, old))
        return olds

    def _in_file(self, commit: str, place: Place) -> tuple[Version, Place] | None:
        version = self._past.version(commit, place.file.path)
        if not (version and version.blob):
            return None
        old = self._subject.counterpart(self._past, place, File(place.file.path, version.blob))
        return (version, old) if old else None

    def _has_lines_of_its_own(self, place: Place, olds: Sequence[tuple[Version, Place]]) -> bool:
        """A merge that only joins its parents' changes made none."""
        try:
            inherited = {line.strip() for _, old in olds for line in self._past.lines_at(old)}
            return any(line.strip() not in inherited for line in self._past.lines_at(place))
        except Unreadable:
            return True

    def _bridge_gap(self, version: Version, place: Place) -> None:
        """Go on with an earlier life of something that was added, if it ended shortly before."""
        if isinstance(self._subject, LinesSubject):
            return
        past, path, name = self._past, place.file.path, place.symbol.name if place.symbol else ""
        later, mentions = version, None
        with contextlib.suppress(Unreadable):
            for _ in range(_LONGEST_GAP):
                earlier = past.version(later.earlier[0], path) if later.earlier else None
                if not earlier:
                    return
                count = past.text(File(path, earlier.blob)).count(name) if earlier.blob and name else 0
                may_hold_it = mentions is not None and (count > mentions or not name)
                if may_hold_it and (found := self._in_file(earlier.commit, place)):
                    removal = Event(later.commit, later.time, "removed", None, found[1], earlier.commit)
                    self._push(later, removal)
                    self._push(*found)
                    return
                later, mentions = earlier, count
