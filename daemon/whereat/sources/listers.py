"""Which files of a folder count: git's view of a worktree, or the same rules for a plain folder."""

import abc
import enum
import functools
import os
from collections.abc import Collection, Iterable, Sequence

from whereat.analysis.decoding import decode
from whereat.globs import Globs, is_well_formed
from whereat.protocol.submodules import Submodule
from whereat.sources import stamps
from whereat.sources.git_program import fields, git, git_line

IGNORE_FILE = ".gitignore"


class Standing(enum.IntEnum):
    TRACKED = enum.auto()
    UNTRACKED = enum.auto()
    SPARSE = enum.auto()


class Lister(abc.ABC):
    submodules: tuple[Submodule, ...] = ()

    def ignores_case(self) -> bool:
        """Whether a file may be listed in another case than the disk has."""
        return False

    def rule_files(self) -> list[str]:
        """The files outside the tree that decide what is ignored."""
        return []

    def index_changed(self) -> bool:
        """Whether git may track other files than when they were last listed."""
        return False

    def index_stamps(self) -> list[bytes]:
        """Those of git's indexes, when the files were last listed."""
        return []

    def assume_listed(self, index_stamps: Sequence[bytes]) -> None:  # noqa: B027 - a plain folder has no index
        """Go on from a list that an earlier run made."""

    def find_submodules(self) -> bool:
        """True if one has come, gone, or been checked out or removed since the last call."""
        return False

    def doubt(self, folders: Iterable[str]) -> None:  # noqa: B027 - most listers keep nothing
        """Take note that files may have come or gone directly in some folders."""

    @abc.abstractmethod
    def ignored(self, paths: Collection[str]) -> set[str]:
        """Those of some files and folders that the rules ignore."""

    @abc.abstractmethod
    def files(self, seen: Iterable[str]) -> dict[str, Standing]:
        """All files that count. `seen` has every file in the folders that are not ignored."""


class GitLister(Lister):
    def __init__(self, root: str, git_dir: str, common_dir: str) -> None:
        self._root, self._git_dir, self._common_dir = root, git_dir, common_dir
        self._index_stamp = b""

    def ignores_case(self) -> bool:
        return git_line(self._root, "config", "--type=bool", "core.ignorecase") == "true"

    def rule_files(self) -> list[str]:
        root, common = self._root, self._common_dir
        user = os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git")
        origins = fields(git(root, "config", "-z", "--list", "--show-origin", "--name-only"))[::2]
        files = {
            common + "/info/exclude",
            common + "/config",
            self._git_dir + "/config.worktree",
            os.environ.get("GIT_CONFIG_GLOBAL") or os.path.expanduser("~/.gitconfig"),
            user + "/config",
            git_line(root, "config", "--path", "core.excludesFile") or user + "/ignore",
            *(origin.removeprefix("file:") for origin in origins if origin.startswith("file:")),
        }
        return sorted({os.path.join(root, path) for path in files})

    def index_changed(self) -> bool:
        return stamps.stamp(self._git_dir + "/index") != self._index_stamp

    def index_stamps(self) -> list[bytes]:
        return [self._index_stamp]

    def assume_listed(self, index_stamps: Sequence[bytes]) -> None:
        [self._index_stamp] = index_stamps

    def ignored(self, paths: Collection[str]) -> set[str]:
        if not paths:
            return set()
        # `./` keeps a leading colon from being read as a pathspec's magic.
        asked = b"".join(b"./" + os.fsencode(path) + b"\0" for path in paths)
        # A folder that became a link since the walk makes git give up; its event brings another walk.
        found = git(self._root, "check-ignore", "--no-index", "-z", "--stdin", stdin=asked, ok=(0, 1, 128))
        return {path.removeprefix("./") for path in fields(found)}

    def files(self, seen: Iterable[str]) -> dict[str, Standing]:
        self._index_stamp = stamps.record(self._git_dir + "/index")
        listed = git(self._root, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
        standings = {"?": Standing.UNTRACKED, "S": Standing.SPARSE}
        return {entry[2:].rstrip("/"): standings.get(entry[0], Standing.TRACKED) for entry in fields(listed)}


class FolderLister(Lister):
    """A plain folder honours .gitignore files too, and leaves out hidden folders, such as `.obsidian`."""

    def __init__(self, root: str) -> None:
        self._root = root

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
