"""Reads commits with the `git` program: their graph, their messages, and the files that they changed."""

import ast
import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from whereat.sources.git import Git
from whereat.sources.git_program import fields, git

# `diff-tree --stdin` repeats a line that names no commit, which shows that it got that far.
_LAST_LINE = b"~the end~\n"
# Git exits at the first object that a partial clone lacks. After so many exits the rest count as absent too.
_MOST_EXITS = 4
_PLAIN_DIFF = ("--no-renames", "--no-ext-diff", "--no-textconv", "--no-color")
_RAW = (*_PLAIN_DIFF, "-r", "-z", "--raw", "--no-abbrev", "--root")
_BLAMED = re.compile(rb"^([0-9a-f]+) (\d+) (\d+) (\d+)\n.*?^filename ([^\n]*)", re.M | re.S)


class Node(NamedTuple):
    """A commit's place in the graph. `time` is when it was committed."""

    id: str
    time: int
    parents: list[str]


class Commit(NamedTuple):
    """`author` and `email` are as `.mailmap` has them, and `identity` is both as they were written."""

    id: str
    time: int
    parents: list[str]
    author_time: int
    author: str
    email: str
    identity: str
    message: str


class ChangedFile(NamedTuple):
    """The blob ids before and after. None where there is no file, or only a link or a submodule."""

    path: str
    old: bytes | None
    new: bytes | None


class Version(NamedTuple):
    """A commit that changed one path, and the blob that it left there."""

    commit: str
    time: int
    blob: bytes | None
    parents: Sequence[str]
    earlier: Sequence[str]  # The nearest ancestors that changed the path too.


class Blamed(NamedTuple):
    """The commit that wrote a line, and where the line was in it."""

    commit: str
    path: str
    line: int


def cut_off(repository: Git) -> frozenset[str]:
    """The commits whose parents a shallow clone lacks."""
    try:
        return frozenset(Path(repository.common_dir, "shallow").read_text().split())
    except FileNotFoundError:
        return frozenset()


def is_partial(repository: Git) -> bool:
    """Whether it was cloned with a filter, and so may lack blobs or trees."""
    return any(Path(repository.common_dir, "objects", "pack").glob("*.promisor"))


def graph(root: str, tips: Iterable[str], known: Iterable[str]) -> list[Node]:
    """The ancestors of the tips that are not those of `known` commits, parents first."""
    asked = _lines([*tips, *(f"^{commit}" for commit in known)])
    order = ("--topo-order", "--reverse", "--timestamp", "--parents")
    rows = git(root, "rev-list", *order, "--ignore-missing", "--stdin", stdin=asked).decode().splitlines()
    return [Node(commit, int(time), parents) for time, commit, *parents in map(str.split, rows)]


def described(root: str, commits: Iterable[str]) -> dict[str, Commit]:
    """One that git no longer has is left out."""
    if not (asked := _lines(commits)):
        return {}
    form = "--format=%x00%H%x00%ct%x00%P%x00%at%x00%aN%x00%aE%x00%an <%ae>%x00%B%x00"
    command = ("rev-list", "--no-walk=unsorted", "--encoding=UTF-8", form, "--ignore-missing", "--stdin")
    parts = git(root, *command, stdin=asked).decode(errors="replace").split("\0")
    rows = (parts[start : start + 8] for start in range(1, len(parts), 9))
    return {
        commit: Commit(commit, int(time or 0), parents.split(), int(written or 0), *rest)
        for commit, time, parents, written, *rest in rows
    }


def canonical_identities(root: str, identities: Sequence[str]) -> list[str]:
    """Each `Name <address>` as `.mailmap` has it."""
    listed = git(root, "check-mailmap", "--stdin", stdin=_lines(identities), ok=(0, 128))
    mapped = listed.decode(errors="replace").split("\n")[:-1]
    return [*mapped, *identities[len(mapped) :]]


def tags(root: str) -> dict[str, str]:
    """The object that each tag leads to, by the tag's name."""
    listed = git(root, "show-ref", "--tags", "--dereference", ok=(0, 1)).decode(errors="replace")
    rows = (line.partition(" refs/tags/") for line in listed.split("\n")[:-1])
    return {name.removesuffix("^{}"): target for target, _, name in rows}


def changed_files(root: str, commits: Sequence[str], *options: str) -> dict[str, list[ChangedFile]]:
    """What each commit changed: nothing, for a merge. One whose trees are absent is left out."""
    diffs = _diffs(root, (*options, "diff-tree", *_RAW), commits)
    return {commit: list(_raw_entries(fields(diff.lstrip(b"\0\n")))) for commit, diff in diffs.items()}


def last_changed(root: str, commit: str, earliest: int, *options: str) -> dict[str, int]:
    """For each path that some ancestor changed at or after a time, the latest such time."""
    asked = ("rev-list", "--timestamp", f"--max-age={earliest}", commit, "--")
    rows = git(root, *options, *asked).decode().splitlines()
    times = {id: int(time) for time, id in map(str.split, rows)}
    changes = changed_files(root, sorted(times, key=times.__getitem__), *options)
    return {file.path: times[id] for id, files in changes.items() for file in files}


def changed_between(root: str, old: str, new: str) -> list[ChangedFile]:
    return list(_raw_entries(fields(git(root, "diff-tree", *_RAW, old, new))))


def blobs(root: str, ids: Sequence[bytes], max_bytes: int) -> dict[bytes, bytes]:
    """Versions of one file, as far as they are here and fit in `max_bytes` together.

    Git keeps the bases of deltas at hand, so this is several times quicker than reading one at a time.
    """
    sizes = git(
        root, "cat-file", "--batch-check=%(objectsize)", stdin=_lines(map(bytes.hex, ids)), ok=(0, 128)
    )
    wanted, room = [], max_bytes
    for id, size in zip(ids, sizes.splitlines(), strict=False):
        if size.isdigit() and (room := room - int(size)) >= 0:
            wanted.append(id)
    stream = io.BytesIO(git(root, "cat-file", "--batch=%(objectsize)", stdin=_lines(map(bytes.hex, wanted))))
    return {id: stream.read(int(stream.readline()) + 1)[:-1] for id in wanted}


def patches(root: str, commits: Sequence[str], settings: Iterable[str]) -> dict[str, bytes]:
    """Each commit's hunks with no context, under git's `settings`. One that lacks a blob is left out."""
    options = [part for setting in settings for part in ("-c", setting)]
    return _diffs(root, (*options, "diff-tree", *_PLAIN_DIFF, "-r", "--root", "-p", "-U0"), commits)


def versions(root: str, commit: str, path: str, count: int) -> list[Version]:
    """The latest commits that changed a path, from `commit` back, as `git log -- PATH` selects them."""
    settings = ("--literal-pathspecs", "-c", "log.follow=false", "-c", "log.showSignature=false")
    form = ("--parents", "-c", "--format=%H %P", f"--max-count={count}", f"-O{os.devnull}")
    entries = iter(fields(git(root, *settings, "log", *_RAW, *form, commit, "--", path)))
    earlier: dict[str, list[str]] = {}
    blobs: dict[str, bytes | None] = {}
    for entry in filter(None, map(str.strip, entries)):
        if not entry.startswith(":"):
            commit, *before = entry.split()
            earlier[commit] = before
        elif next(entries) == path:
            blobs[commit] = _blobs(entry)[-1]
    whole = described(root, earlier)
    return [
        Version(each, whole[each].time, blobs.get(each), whole[each].parents, before)
        for each, before in earlier.items()
    ]


def blame(
    root: str, commit: str, path: str, first: int, last: int, ignored: Iterable[str]
) -> dict[int, Blamed]:
    """By line. It looks through white space, through lines that were moved, and through `ignored` commits."""
    ignoring = ("--no-ignore-revs-file", "--ignore-revs-file=/dev/stdin")
    options = ("--incremental", "--no-textconv", "-w", "-M", "-C", *ignoring, f"-L{first},{last}")
    command = ("-c", "core.quotePath=true", "blame", *options, commit, "--", path)
    sources: dict[int, Blamed] = {}
    for id, old, new, count, name in _BLAMED.findall(git(root, *command, stdin=_lines(ignored))):
        source = os.fsdecode(ast.literal_eval("b" + name.decode()) if name.startswith(b'"') else name)
        sources |= {int(new) + n: Blamed(id.decode(), source, int(old) + n) for n in range(int(count))}
    return sources


def ignore_files(root: str) -> list[str]:
    """The files that the user has told `git blame` to take ignored commits from."""
    return fields(git(root, "config", "-z", "--get-all", "blame.ignoreRevsFile", ok=(0, 1)))


def _diffs(root: str, command: Sequence[str], commits: Sequence[str]) -> dict[str, bytes]:
    diffs: dict[str, bytes] = {}
    # No diff holds this mark by chance, since nothing that a commit changed can know the commit's own id.
    mark = b"\1" + max(commits, default="").encode()
    form = f"--format={mark.decode()}%H"
    for _ in range(_MOST_EXITS):
        if not commits:
            break
        asked = _lines(commits) + _LAST_LINE
        output = git(root, *command, "--always", form, "--stdin", stdin=asked, ok=(0, 128))
        parts = re.split(re.escape(mark) + rb"([0-9a-f]+)", output.removesuffix(_LAST_LINE))
        read = list(zip(map(bytes.decode, parts[1::2]), parts[2::2], strict=True))
        if output.endswith(_LAST_LINE):
            return diffs | dict(read)
        # The last one that was begun may be whole or not. By itself, git's exit tells.
        diffs.update(read[:-1])
        failed = commits.index(read[-1][0]) if read else 0
        if len(commits) > 1:
            diffs |= _diffs(root, command, commits[failed : failed + 1])
        commits = commits[failed + 1 :]
    return diffs


def _raw_entries(entries: list[str]) -> Iterator[ChangedFile]:
    for entry, path in zip(entries[::2], entries[1::2], strict=True):
        yield ChangedFile(path, *_blobs(entry))


def _blobs(entry: str) -> list[bytes | None]:
    """Of a line such as `:100644 100644 OLD NEW M`. A merge's has a mode and an id for each parent."""
    *parts, _ = entry.lstrip(":").split()
    modes, ids = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    return [
        bytes.fromhex(id) if mode.startswith("100") else None for mode, id in zip(modes, ids, strict=True)
    ]


def _lines(items: Iterable[str]) -> bytes:
    return "".join(f"{item}\n" for item in items).encode()
