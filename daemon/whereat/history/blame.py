"""The commit that wrote each of some lines.

`git blame` answers, for the lines as the commit has them. Where it cannot, because a blob is not downloaded
or because git counts the file's lines differently, each line is followed by its own trail.
"""

import contextlib
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from whereat.history.hunks import hunks
from whereat.history.past import IN_VIEW, File, Past, Place
from whereat.history.targets import committed
from whereat.history.trail import SHALLOW, End, trail
from whereat.protocol.errors import WhereatError
from whereat.sources import commits
from whereat.sources.commits import Blamed, ChangedFile

# Git takes lines for moved only if enough of them are, so one line is asked about with its neighbours.
_MARGIN = 5
_IGNORED_FILE = ".git-blame-ignore-revs"
_COMMIT_ID = re.compile(r"^[ \t]*([0-9a-f]{40}(?:[0-9a-f]{24})?)\b", re.M)


class Run(NamedTuple):
    """Lines of the view that follow each other in their source too. No source if they are not committed."""

    first: int
    last: int
    source: Blamed | None


def blame(
    past: Past, commit: str, lines: Place, edits: Callable[[], Sequence[ChangedFile]]
) -> tuple[list[Run], list[End]]:
    start = committed(past, commit, Place(lines.file), edits)
    if start.end:
        hint = "`whereat log` on the file lists its commits."
        raise WhereatError(
            "not_found", f"{lines.file.path} cannot be read in HEAD: {start.end.reason}.", hint
        )
    in_commit = _committed_lines(past, start.place.file, lines) if start.place else {}
    sources: dict[int, Blamed] = {}
    ends: list[End] = []
    if start.place and in_commit:
        sources, ends = _sources(past, commit, start.place.file, sorted(in_commit.values()))
    runs: list[Run] = []
    for line in range(lines.first, lines.last + 1):
        source = sources[in_commit[line]] if line in in_commit else None
        before = runs[-1].source if runs else None
        if runs and source == (before and before._replace(line=before.line + line - runs[-1].first)):
            runs[-1] = runs[-1]._replace(last=line)
        else:
            runs.append(Run(line, line, source))
    return runs, ends


def _committed_lines(past: Past, file: File, lines: Place) -> dict[int, int]:
    """For each of the lines that edits left alone, white space aside, its number in the commit."""
    old, new = (["".join(line.split()) for line in past.lines(each)] for each in (file, lines.file))
    numbers: dict[int, int] = {}
    line, shift = 1, 0
    for hunk in hunks(old, new):
        numbers |= {each: each + shift for each in range(line, hunk.new_start)}
        line = hunk.new_start + hunk.new_count
        shift = hunk.old_start + hunk.old_count - line
    numbers |= {each: each + shift for each in range(line, len(new) + 1)}
    return {each: numbers[each] for each in range(lines.first, lines.last + 1) if each in numbers}


def _sources(past: Past, commit: str, file: File, lines: list[int]) -> tuple[dict[int, Blamed], list[End]]:
    ignored = _ignored_commits(past)
    [data] = past.git.read([file.blob], past.rules.max_bytes)
    if isinstance(data, bytes) and data.count(b"\n") == past.text(file).count("\n") and b"\0" not in data:
        with contextlib.suppress(WhereatError):
            first, last = max(1, lines[0] - _MARGIN), min(len(past.lines(file)), lines[-1] + _MARGIN)
            sources = commits.blame(past.git.root, commit, file.path, first, last, ignored)
            at_ends = {sources[line].commit for line in lines} & past.cut_off
            return sources, [End(each, SHALLOW) for each in sorted(at_ends)]
    followed = {line: _followed(past, commit, Place(file, line, line), ignored) for line in lines}
    ends = dict.fromkeys(end for _, end in followed.values() if end)
    return {line: source for line, (source, _) in followed.items()}, list(ends)


def _followed(past: Past, commit: str, place: Place, ignored: Sequence[str]) -> tuple[Blamed, End | None]:
    while True:
        events, ends = trail(past, commit, place, 1, with_layout=False)
        if not events:
            return Blamed(ends[0].commit, place.file.path, place.first), ends[0]
        commit, _, change, new, old, parent = events[0]
        if not (old and parent and (change == "moved" or commit in ignored)):
            return Blamed(commit, (new or place).file.path, (new or place).first), None
        commit, place = parent, old


def _ignored_commits(past: Past) -> list[str]:
    """Those of the usual file, and of any in the repository that `blame.ignoreRevsFile` names."""
    paths = {_IGNORED_FILE, *map(past.view.relative, commits.ignore_files(past.git.root))}
    texts = (past.text(File(path, IN_VIEW)) for path in paths if past.view.file(path) is not None)
    return [commit for text in texts for commit in _COMMIT_ID.findall(text)]
