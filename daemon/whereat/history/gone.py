"""Finds the commit that removed or renamed a file or a symbol that no longer exists.

For a file, git says so. For a symbol, the store knows which commits took its name out of some code, and
those are checked, newest first, by parsing the files before and after.
"""

import contextlib
import re
from collections.abc import Iterable, Sequence

import numpy as np

from whereat.analysis.languages import LANGUAGES
from whereat.history import wording
from whereat.history.past import File, Past, Place, Unreadable
from whereat.history.subjects import new_side, old_side, reverse
from whereat.history.symbols import left_out
from whereat.history.targets import Start, name_of, refuse_if_vague
from whereat.history.trail import End, Event, subject_of
from whereat.sources import commits
from whereat.sources.commits import ChangedFile
from whereat.store.arrays import Mask

_COMMITS_AT_ONCE = 50
# A common word is taken out by thousands of commits, most of which remove no definition of it.
_MOST_FILES_PARSED = 400
TOO_COMMON = "the name is too common to search further"

_SEPARATOR = re.compile(r"\.|::|#|->|\\")


def file_gone(past: Past, commit: str, path: str) -> Start | None:
    """Also for a file that is there but not indexed, such as a picture. None if it was never a file."""
    if not (version := past.version(commit, path)) or not past.is_shown(path):
        return None
    if version.blob:
        return Start(path, commit, Place(File(path, version.blob)))
    for parent in version.parents:
        if old := past.file_at(parent, path):
            changes = past.changed_between(parent, version.commit)
            return _removed(past, Place(old), changes, version.commit, version.time, parent)
    return None


def files_called(past: Past, commit: str, name: str) -> list[Start]:
    """The files with a name, in any folder: those that are there, or else those that are gone."""
    paths = [path for path in past.store.table.paths.names.copy() if path.endswith("/" + name)]
    paths = [path for path in paths if past.view.file(path) is not None] or paths
    refuse_if_vague(name, [Place(File(path, b"")) for path in paths])
    return list(filter(None, (file_gone(past, commit, path) for path in paths)))


class SymbolSearch:
    """For `NAME`, `Container.NAME` or `PATH:NAME`. Each commit is looked at once, however often it is run."""

    def __init__(self, past: Past, target: str) -> None:
        self.end: End | None = None
        self._past, self._target, self._parsed = past, target, 0
        path, colon, name = target.rpartition(":")
        has_path = colon and not path.endswith(":")
        self._path = past.view.relative(path) if has_path else ""
        written = (name if has_path else target).strip().removesuffix("()")
        *self._qualifiers, self._name = list(filter(None, _SEPARATOR.split(written))) or [""]
        self._checked: set[int] = set()

    @property
    def is_possible(self) -> bool:
        return bool(wording.marks(self._name)) and "/" not in self._name

    def uncommitted(self, commit: str, edits: Sequence[ChangedFile]) -> list[Start]:
        return [Start(name_of(place), commit, place, "removed") for place in self._removed_by(edits)]

    def among(self, candidates: Mask) -> list[Start]:
        """What the newest of some commits to remove such a symbol removed."""
        past, store = self._past, self._past.store
        # A member also goes by another name when its container is renamed.
        marks = wording.marks(self._name)[-1:] + wording.marks("".join(self._qualifiers[-1:]))[-1:]
        removing = {number for mark in marks for number in store.removing(mark)} - self._checked
        numbers = np.array([n for n in removing if n < len(candidates) and candidates[n]], np.intp)
        ordered = numbers[np.lexsort((numbers, store.graph.times[numbers]))][::-1].tolist()
        self._checked.update(ordered)
        for start in range(0, len(ordered), _COMMITS_AT_ONCE):
            ids = store.ids(ordered[start : start + _COMMITS_AT_ONCE])
            for id, changes in commits.changed_files(past.git.root, ids).items():
                if self._parsed > _MOST_FILES_PARSED:
                    self.end = self.end or End(id, TOO_COMMON)
                    return []
                if places := self._removed_by(changes):
                    commit = commits.described(past.git.root, [id])[id]
                    return [
                        _removed(past, each, changes, id, commit.time, commit.parents[0]) for each in places
                    ]
        return []

    def _removed_by(self, changes: Iterable[ChangedFile]) -> list[Place]:
        places: list[Place] = []
        for change in changes:
            if (old := old_side(change)) and self._may_define(old):
                self._parsed += 1
                with contextlib.suppress(Unreadable):
                    places += filter(self._is_meant, left_out(self._past, old, new_side(change)))
        return refuse_if_vague(self._target, places)

    def _may_define(self, file: File) -> bool:
        if self._path not in ("", file.path) or self._past.language(file.path) not in LANGUAGES:
            return False
        text = self._past.text_or_empty(file)
        is_named = re.search(rf"{re.escape(self._name)}(?!\w)", text)
        return bool(is_named) and all(each in text or each in file.path for each in self._qualifiers)

    def _is_meant(self, place: Place) -> bool:
        assert place.symbol
        around = iter([*place.file.path.rpartition(".")[0].split("/"), *place.symbol.container.split(".")])
        return place.symbol.name == self._name and all(each in around for each in self._qualifiers)


def _removed(
    past: Past, old: Place, changes: Sequence[ChangedFile], commit: str, time: int, parent: str
) -> Start:
    subject = subject_of(old)
    try:
        new = subject.origin(past, old, reverse(changes))
    except Unreadable:
        new = None
    change = new and subject.difference(past, old, new)
    return Start(
        name_of(old), parent, old, removal=Event(commit, time, change or "removed", new, old, parent)
    )
