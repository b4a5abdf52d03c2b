"""Which files of a folder count: git's view of a worktree, or the same rules for a plain folder."""

import enum
import functools
import os
from collections.abc import Collection, Iterable
from typing import Protocol

from whereat.analysis.decoding import decode
from whereat.globs import Globs, is_well_formed
from whereat.sources.git import Git
from whereat.sources.git_program import fields, git, git_line

IGNORE_FILE = ".gitignore"


class Standing(enum.Enum):
    TRACKED = enum.auto()
    UNTRACKED = enum.auto()
    SPARSE = enum.auto()


class Lister(Protocol):
    def ignores_case(self) -> bool:
        """Whether a file may be listed in another case than the disk has."""

    def rule_files(self) -> list[str]:
        """The files outside the tree that decide what is ignored."""

    def ignored(self, paths: Collection[str]) -> set[str]:
        """Those of some files and folders that the rules ignore."""

    def files(self, seen: Iterable[str]) -> dict[str, Standing]:
        """All files that count. `seen` has every file in the folders that are not ignored."""


class GitLister:
    def __init__(self, repository: Git) -> None:
        self._git = repository

    def ignores_case(self) -> bool:
        return git_line(self._git.root, "config", "--type=bool", "core.ignorecase") == "true"

    def rule_files(self) -> list[str]:
        root, common = self._git.root, self._git.common_dir
        user = os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git")
        origins = fields(git(root, "config", "-z", "--list", "--show-origin", "--name-only"))[::2]
        files = {
            common + "/info/exclude",
            common + "/config",
            self._git.git_dir + "/config.worktree",
            os.environ.get("GIT_CONFIG_GLOBAL") or os.path.expanduser("~/.gitconfig"),
            user + "/config",
            git_line(root, "config", "--path", "core.excludesFile") or user + "/ignore",
            *(origin.removeprefix("file:") for origin in origins if origin.startswith("file:")),
        }
        return sorted({os.path.join(root, path) for path in files})

    def ignored(self, paths: Collection[str]) -> set[str]:
        if not paths:
            return set()
        # `./` keeps a leading colon from being read as a pathspec's magic.
        asked = b"".join(b"./" + os.fsencode(path) + b"\0" for path in paths)
        # A folder that became a link since the walk makes git give up; its event brings another walk.
        found = git(
            self._git.root, "check-ignore", "--no-index", "-z", "--stdin", stdin=asked, ok=(0, 1, 128)
        )
        return {path.removeprefix("./") for path in fields(found)}

    def files(self, seen: Iterable[str]) -> dict[str, Standing]:
        listed = git(self._git.root, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
        standings = {"?": Standing.UNTRACKED, "S": Standing.SPARSE}
        return {entry[2:].rstrip("/"): standings.get(entry[0], Standing.TRACKED) for entry in fields(listed)}


class FolderLister:
    """A plain folder honours .gitignore files too, and leaves out hidden folders, such as `.obsidian`."""

    def __init__(self, root: str) -> None:
        self._root = root

    def ignores_case(self) -> bool:
        return False

    def rule_files(self) -> list[str]:
        return []

    def ignored(self, paths: Collection[str]) -> set[str]:
        rules = functools.cache(self._rules_in)
        ignored = set()
        for path in paths:
            parts = (path + "/" * os.path.isdir(f"{self._root}/{path}")).split("/")
            verdict = any(part.startswith(".") for part in parts[:-1])
            for depth in range(path.count("/") + 1):
                said = rules("/".join(parts[:depth])).verdict("/".join(parts[depth:]))
                verdict = verdict if said is None else said
            if verdict:
                ignored.add(path)
        return ignored

    def files(self, seen: Iterable[str]) -> dict[str, Standing]:
        paths = set(seen)
        return dict.fromkeys(paths - self.ignored(paths), Standing.UNTRACKED)

    def _rules_in(self, folder: str) -> Globs:
        path = os.path.join(self._root, folder, IGNORE_FILE)
        if not (os.path.isfile(path) and os.access(path, os.R_OK)):
            return Globs([])
        with open(path, "rb") as stream:
            # Git too passes over a line that it cannot read.
            return Globs(filter(is_well_formed, decode(stream.read()).text.split("\n")))
