"""Reads a repository's refs, trees and blobs, with no checkout."""

import os
import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

import pygit2
from cachetools import LRUCache

from whereat.logs import tolerating
from whereat.protocol.errors import WhereatError
from whereat.protocol.reasons import Reason
from whereat.protocol.worktrees import real_path
from whereat.sources import stamps
from whereat.sources.git_program import fields, git, git_line
from whereat.sources.objects import Objects
from whereat.sources.ref_state import ref_state

_LOCAL, _REMOTE = "refs/heads/", "refs/remotes/"
_LIBRARY_FAILURES = (pygit2.GitError, KeyError, ValueError, OSError)

# A daemon reads each object once, so libgit2's caches would only hold memory.
pygit2.settings.cache_max_size(4 * 1024 * 1024)
pygit2.settings.mwindow_size = 8 * 1024 * 1024
pygit2.settings.mwindow_mapped_limit = 32 * 1024 * 1024
# Git has judged the owner by then, and libgit2 would not see a `safe.directory` that a variable gives.
pygit2.option(pygit2.enums.Option.SET_OWNER_VALIDATION, False)


class Revision(NamedTuple):
    """A commit, and the full name of the branch that was asked for, if one was."""

    commit: str | None
    ref: str | None

    @property
    def branch(self) -> str | None:
        return self.ref and self.ref.removeprefix(_LOCAL if self.ref.startswith(_LOCAL) else _REMOTE)

    @property
    def remote(self) -> bool:
        return bool(self.ref and self.ref.startswith(_REMOTE))


class Git:
    """One worktree's, or a bare repository's, git. Where libgit2 cannot read it, the `git` program does."""

    def __init__(self, root: str) -> None:
        self.root = root
        asked = ("--is-bare-repository", "--show-object-format")
        bare, self.hash_name = git(root, "rev-parse", *asked).decode().split()
        self.bare = bare == "true"
        self.git_dir = git_line(root, "rev-parse", "--absolute-git-dir")
        self.common_dir = real_path(os.path.join(root, git_line(root, "rev-parse", "--git-common-dir")))
        self._lock = threading.Lock()
        self._opened: pygit2.Repository | None = None
        # Of the folder of packs, when libgit2 last opened the repository or could not.
        self._packs_stamp: bytes | None = None
        self._remembered = LRUCache[tuple[object, ...], tuple[str, str]](256)

    def release(self) -> None:
        """Let go of the packs that libgit2 holds open, whose room `git gc` cannot free until then."""
        with self._lock:
            self._close_library()

    def _close_library(self) -> None:
        if self._opened is not None:
            self._opened.free()
        self._opened = self._packs_stamp = None

    def _library(self) -> pygit2.Repository | None:
        """Under the lock. None where libgit2 cannot read the repository."""
        if (stamp := stamps.stamp(self.common_dir + "/objects/pack")) != self._packs_stamp:
            self._close_library()
            self._packs_stamp = stamp
            if self.hash_name == "sha1" and not os.path.exists(self.common_dir + "/reftable"):
                with tolerating(*_LIBRARY_FAILURES):
                    self._opened = pygit2.Repository(self.git_dir)
        return self._opened

    def head(self) -> Revision:
        with self._lock, tolerating(*_LIBRARY_FAILURES):
            if (library := self._library()) is not None:
                head = library.head
                return Revision(str(head.target), head.name if head.name != "HEAD" else None)
        commit, ref = self._while_refs_stand(self._head_by_program, "HEAD")
        return Revision(commit or None, ref or None)

    def _head_by_program(self, head: str) -> tuple[str, str]:
        commit = git_line(self.root, "rev-parse", "-q", "--verify", head)
        return commit, git_line(self.root, "symbolic-ref", "-q", head)

    def _while_refs_stand(self, ask: Callable[[str], tuple[str, str]], revision: str) -> tuple[str, str]:
        """`ask(revision)`, or its last answer if no ref that it depends on has changed since."""
        state = ref_state(self.git_dir, self.common_dir, revision)
        key = ask.__name__, revision, state
        with self._lock:
            if answer := self._remembered.get(key):
                return answer
        answer = ask(revision)
        if state and any(answer) and state == ref_state(self.git_dir, self.common_dir, revision):
            with self._lock:
                self._remembered[key] = answer
        return answer

    def resolve(self, revision: str) -> Revision:
        """What a branch, tag, commit or any other revision names at this moment."""
        commit, ref = self._resolve(revision) if revision and "\0" not in revision else ("", "")
        if not commit:
            raise WhereatError(
                "unknown_branch",
                f"There is no branch, tag or commit `{revision}` in {self.root}.",
                "`whereat branches` lists the branches. A remote one needs its remote: origin/NAME.",
            )
        return Revision(commit, ref if ref.startswith((_LOCAL, _REMOTE)) else None)

    def _resolve(self, revision: str) -> tuple[str, str]:
        with self._lock, tolerating(*_LIBRARY_FAILURES):
            if (library := self._library()) is not None:
                found, ref = library.revparse_ext(revision)
                commit = str(found.peel(pygit2.Commit).id)
                return commit, ref.resolve().name if ref else ""
        return self._while_refs_stand(self._resolve_by_program, revision)

    def _resolve_by_program(self, revision: str) -> tuple[str, str]:
        verify = ("rev-parse", "-q", "--verify")
        commit = git_line(self.root, *verify, "--end-of-options", revision + "^{commit}")
        if not commit.isalnum():
            return "", ""
        return commit, git_line(self.root, *verify, "--symbolic-full-name", "--end-of-options", revision)

    def merge_base(self, first: str, second: str) -> str | None:
        commits = (str(self.resolve(revision).commit) for revision in (first, second))
        return git_line(self.root, "merge-base", *commits) or None

    def branches(self) -> list[Revision]:
        """Local branches, then remote ones, the latest commit first."""
        form = "--format=%(objectname) %(refname) %(symref)"
        listed = git(self.root, "for-each-ref", "--sort=-committerdate", form, _LOCAL, _REMOTE)
        rows = (line.rstrip(" ").split(" ") for line in os.fsdecode(listed).split("\n"))
        return sorted((Revision(*row) for row in rows if len(row) == 2), key=lambda branch: branch.remote)

    def default_branch(self) -> str | None:
        """The remote's default branch; with none, the usual name that exists."""
        heads = git_line(self.root, "for-each-ref", "--format=%(symref)", _REMOTE + "*/HEAD").split()
        if heads:
            return min(heads, key=lambda ref: not ref.startswith(_REMOTE + "origin/")).removeprefix(_REMOTE)
        if self.bare:
            return self.head().branch
        names = {branch.branch for branch in self.branches()}
        usual = ("main", "master", git_line(self.root, "config", "init.defaultBranch"), "trunk", "develop")
        return next((at + name for name in usual for at in ("origin/", "") if at + name in names), None)

    def worktrees(self) -> dict[str, str | None]:
        """Each worktree's top, and its branch."""
        found: dict[str, str | None] = {}
        for block in os.fsdecode(git(self.root, "worktree", "list", "--porcelain")).split("\n\n"):
            keys = dict(line.partition(" ")[::2] for line in block.split("\n"))
            if "worktree" in keys and "bare" not in keys and os.path.isdir(keys["worktree"]):
                # Git names a submodule's main worktree by its git folder.
                top = self.root if keys["worktree"] == self.git_dir else real_path(keys["worktree"])
                found[top] = Revision(None, keys.get("branch")).branch
        return found

    def tree(self, commit: str) -> dict[str, bytes | Reason]:
        """Each path's blob id, or the reason why it is not a file."""
        return Objects(self.root).tree(commit)[0]

    def recoded(self, paths: Sequence[str]) -> set[str]:
        """Those of some paths that git keeps in UTF-8, and checks out in another encoding."""
        found: set[str] = set()
        for start in range(0, len(paths), 500):
            asked = ("check-attr", "-z", "working-tree-encoding", "--", *paths[start : start + 500])
            rows = fields(git(self.root, *asked))
            plain = ("unspecified", "unset", "utf-8", "utf8", "")
            found |= {
                path for path, value in zip(rows[::3], rows[2::3], strict=True) if value.lower() not in plain
            }
        return found

    def read(self, blobs: Sequence[bytes], max_bytes: int) -> list[bytes | Reason]:
        """Each blob's bytes, or the reason why they are not read."""
        found: list[bytes | Reason] = []
        for blob in blobs:
            with self._lock:
                if (library := self._library()) is None:
                    break
                try:
                    oid, objects = pygit2.Oid(raw=blob), library.odb
                    large = objects.read_header(oid)[1] > max_bytes
                    found.append(Reason.TOO_LARGE if large else objects.read(oid)[1])
                except _LIBRARY_FAILURES:
                    found.append(Reason.ABSENT)
        left = blobs[len(found) :]
        return found + Objects(self.root).read(left, max_bytes) if left else found
