"""The three things that have a history: a file, some lines and a symbol.

Each knows how to find itself in another version of its file, where to look if it is not there, and what to
call the difference.
"""

from collections.abc import Iterator, Sequence
from typing import Protocol

from rapidfuzz.distance import Indel

from whereat.history.hunks import Hunk, hunks
from whereat.history.past import File, Past, Place, Unreadable
from whereat.protocol.reasons import Reason
from whereat.protocol.requests.history import Change
from whereat.sources.commits import ChangedFile

# As in git.
_LEAST_LIKENESS_OF_FILES = 0.5
# Shorter runs of lines come twice by chance.
_FEWEST_MOVED_CHARACTERS = 20
# The files of one commit that are compared with a renamed one, those with its name first.
_MOST_FILES_COMPARED = 400


class Subject(Protocol):
    def counterpart(self, past: Past, place: Place, other: File) -> Place | None:
        """The same thing in another version of its file."""

    def origin(self, past: Past, place: Place, changes: Sequence[ChangedFile]) -> Place | None:
        """Where something that is new in its place was before some changes."""

    def difference(self, past: Past, old: Place, new: Place) -> Change | None: ...


def old_side(change: ChangedFile) -> File | None:
    return File(change.path, change.old) if change.old else None


def new_side(change: ChangedFile) -> File | None:
    return File(change.path, change.new) if change.new else None


def reverse(changes: Sequence[ChangedFile]) -> list[ChangedFile]:
    """With these, `origin` tells where something went."""
    return [ChangedFile(path, new, old) for path, old, new in changes]


def old_texts(past: Past, changes: Sequence[ChangedFile]) -> Iterator[tuple[ChangedFile, File, str]]:
    """Those that can be read. If one is not downloaded, nobody can tell that a search found nothing."""
    absent = None
    for change in changes:
        if old := old_side(change):
            try:
                yield change, old, past.text(old)
            except Unreadable as error:
                absent = error if error.reason == Reason.ABSENT else absent
    if absent:
        raise absent


class FileSubject:
    def counterpart(self, past: Past, place: Place, other: File) -> Place | None:
        return Place(other)

    def origin(self, past: Past, place: Place, changes: Sequence[ChangedFile]) -> Place | None:
        name = place.file.path.rpartition("/")[2]
        removed = [each for each in changes if each.old and not each.new and past.is_shown(each.path)]
        removed.sort(key=lambda each: not f"/{each.path}".endswith(f"/{name}"))
        same = next((each for each in removed if each.old == place.file.blob), None)
        lines = past.text_or_empty(place.file).split("\n")
        # All empty files are alike.
        if same and (same.path.endswith(name) or past.git.read([place.file.blob], 0) != [b""]):
            return Place(File(same.path, place.file.blob))
        best, found = _LEAST_LIKENESS_OF_FILES, None
        stripped = [line.strip() for line in lines if line.strip()]
        for _, old, text in old_texts(past, removed[:_MOST_FILES_COMPARED] if stripped else ()):
            others = [line.strip() for line in text.split("\n") if line.strip()]
            likeness = Indel.normalized_similarity(stripped, others, score_cutoff=best)
            if likeness > best or (likeness == best and not found):
                best, found = likeness, Place(old)
        return found

    def difference(self, past: Past, old: Place, new: Place) -> Change | None:
        if old.file.path != new.file.path:
            return "renamed"
        if old.file.blob == new.file.blob:
            return None
        try:
            return "layout" if past.differ_in_layout_alone(old, new) else "modified"
        except Unreadable:
            return "modified"


class LinesSubject:
    def counterpart(self, past: Past, place: Place, other: File) -> Place | None:
        return same_lines(hunks(past.lines(other), past.lines(place.file)), place, other)

    def origin(self, past: Past, place: Place, changes: Sequence[ChangedFile]) -> Place | None:
        wanted = [line.strip() for line in past.lines_at(place)]
        if not any(each.path == place.file.path and each.old for each in changes):
            renamed = FileSubject().origin(past, Place(place.file), changes)
            if renamed and (found := self.counterpart(past, place, renamed.file)):
                return found
        if sum(map(len, wanted)) < _FEWEST_MOVED_CHARACTERS:
            return None
        block, longest = "\n".join(["", *wanted, ""]), max(wanted, key=len)
        language = past.language(place.file.path)
        alike = [each for each in changes if past.language(each.path) == language]
        for change, old, text in old_texts(past, sorted(alike, key=lambda c: c.path != place.file.path)):
            if longest in text:
                before, after = _unindented(text), _unindented(past.text_or_empty(new_side(change)))
                # A move takes the lines away. A copy does not, and is new code.
                if (count := before.count(block)) and count + (old.path == place.file.path) > after.count(
                    block
                ):
                    first = before.count("\n", 0, before.index(block)) + 1
                    return Place(old, first, first + len(wanted) - 1)
        return None

    def difference(self, past: Past, old: Place, new: Place) -> Change | None:
        if old.file.path != new.file.path and _is_same_code(past, old, new):
            return "moved"
        if past.lines_at(old) == past.lines_at(new):
            return None
        return "layout" if past.differ_in_layout_alone(old, new) else "modified"


def same_lines(differences: Sequence[Hunk], place: Place, other: File) -> Place | None:
    """Some lines in the old side of a diff. At an edge, all that a hunk replaced counts as theirs."""
    first, last = place.first, place.last
    for hunk in differences:
        new_end, old_end = hunk.new_start + hunk.new_count, hunk.old_start + hunk.old_count
        if new_end <= place.first:
            first = place.first + old_end - new_end
        elif hunk.new_start <= place.first:
            first = hunk.old_start
        if new_end <= place.last:
            last = place.last + old_end - new_end
        elif hunk.new_start <= place.last:
            last = old_end - 1
    return Place(other, first, last) if first <= last else None


def _is_same_code(past: Past, old: Place, new: Place) -> bool:
    return [line.strip() for line in past.lines_at(old)] == [line.strip() for line in past.lines_at(new)]


def _unindented(text: str) -> str:
    return "\n".join(["", *map(str.strip, text.split("\n")), ""])
