"""Tells which gitlinks are submodules, and finds their repositories without leaving the root.

A gitlink is a submodule if `.gitmodules` names its path. Any other is a nested clone, added by mistake.
A stranger may have written that file, or a `.git` file, so a repository counts only if its real place is in
the root or in the root's own git folder.
"""

import os
from collections.abc import Iterable
from typing import NamedTuple

from whereat.logs import tolerating
from whereat.protocol.errors import WhereatError
from whereat.protocol.reasons import Reason
from whereat.sources import stamps
from whereat.sources.git import Git
from whereat.sources.git_program import fields, git
from whereat.sources.rules import Rules

MODULES_FILE = ".gitmodules"
_LONGEST_POINTER = 8192


class GitFolders(NamedTuple):
    git_dir: str
    common_dir: str


def named(gitlinks: Iterable[str], where: Iterable[str], source: str) -> dict[str, str]:
    """The name of each gitlink that is a submodule. `source` is the option of `git config` for the file."""
    asked = ("config", source, "--no-includes", "-z", "--get-regexp", r"^submodule\..*\.path$")
    try:
        rows = (entry.partition("\n") for entry in fields(git(*where, *asked, ok=(0, 1))))
    except WhereatError:
        # The file has conflict markers, or is not downloaded. A name is mostly the path.
        return {path: path for path in gitlinks}
    names = {path.rstrip("/"): key.removeprefix("submodule.").removesuffix(".path") for key, _, path in rows}
    return {path: names[path] for path in gitlinks if path in names}


def unless_excluded(absence: Reason, path: str, rules: Rules) -> Reason:
    """Nobody misses a submodule that the settings leave out."""
    return Reason.EXCLUDED if rules.refusal(path + "/", tracked=True) is Reason.EXCLUDED else absence


class Survey:
    """One search for submodules' repositories. It stamps what it looks at, to tell when it is out of date."""

    def __init__(self, parent: Git) -> None:
        self.root = parent.root
        self._bounds = tuple(folder.rstrip("/") + "/" for folder in (parent.root, parent.common_dir))
        self._stamps: dict[str, bytes] = {}

    def is_current(self) -> bool:
        return all(stamps.stamp(path) == seen for path, seen in self._stamps.items())

    def depends_on(self, path: str) -> bytes:
        """Call it before the file is read. Returns the file's stamp."""
        return self._stamps.setdefault(path, stamps.record(path))

    def checkout(self, path: str) -> GitFolders | Reason:
        """The repository that is checked out at a path."""
        top = self.root
        for name in path.split("/"):
            top = os.path.join(top, name)
            if name == ".." or not self.depends_on(top) or os.path.islink(top):
                return Reason.NOT_CHECKED_OUT
        if not self.depends_on(entry := top + "/.git"):
            return Reason.NOT_CHECKED_OUT
        if os.path.islink(entry) or os.path.isdir(entry):
            return self.repository(entry)
        pointer = _pointer(entry)
        if not pointer.startswith("gitdir: "):
            return Reason.UNREADABLE
        return self.repository(os.path.join(top, pointer.removeprefix("gitdir: ")))

    def repository(self, git_dir: str) -> GitFolders | Reason:
        if not self._is_inside(git_dir := os.path.realpath(git_dir)):
            return Reason.OUTSIDE
        self.depends_on(git_dir + "/HEAD")
        if not os.path.isfile(git_dir + "/HEAD"):
            return Reason.NOT_CHECKED_OUT
        common_dir = os.path.realpath(os.path.join(git_dir, _pointer(git_dir + "/commondir")))
        if not (self._is_inside(common_dir) and self._is_inside(os.path.realpath(common_dir + "/objects"))):
            return Reason.OUTSIDE
        return GitFolders(git_dir, common_dir)

    def _is_inside(self, real: str) -> bool:
        return real.startswith(self._bounds)


def _pointer(path: str) -> str:
    """The one line of a file of git's that names a folder. Empty for anything else."""
    if os.path.isfile(path) and not os.path.islink(path):
        with tolerating(OSError), open(path, "rb") as stream:
            return os.fsdecode(stream.read(_LONGEST_POINTER).partition(b"\0")[0].rstrip(b"\r\n"))
    return ""
