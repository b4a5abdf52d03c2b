"""The folders of a tree that can hold files which count, each watched before it is read."""

import os
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from whereat.logs import tolerating
from whereat.protocol.worktrees import folded
from whereat.sources import stamps
from whereat.sources.checkpoint import Checkpoint
from whereat.sources.listers import IGNORE_FILE, Lister
from whereat.sources.rules import Rules
from whereat.sources.watchers import Watcher


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def _as_git_spells(name: str) -> str:
    """On macOS either form of an accent opens a file, and git lists the composed one."""
    return unicodedata.normalize("NFC", name) if sys.platform == "darwin" else name


class _Folder(NamedTuple):
    stamp: bytes
    subfolders: set[str]
    # The stamp of its ignore file, which can be written without the folder changing.
    rules: bytes


class Folders:
    """A folder is known by its name on disk. Git keeps the case that it first saw, so `key` compares them."""

    def __init__(self, root: str, lister: Lister, rules: Rules, watcher: Watcher, ignores_case: bool) -> None:
        self.key: Callable[[str], str] = folded if ignores_case else _as_git_spells
        self._root, self._lister, self._rules, self._watcher = root, lister, rules, watcher
        self._known: dict[str, _Folder] = {}
        self._keys: Counter[str] = Counter()
        self._pruned: set[str] = set()
        self._nested: set[str] = set()
        # The keys of folders that hold listed files, and so are entered even if they are ignored.
        self._needed = {""}

    def __contains__(self, folder: str) -> bool:
        return folder in self._known

    def has_listed(self, folder: str) -> bool:
        """Whether a folder that git names is known, in this spelling or another that goes through no link."""
        if folder in self._known:
            return True
        return self._keys[self.key(folder)] > 0 and os.path.realpath(self._full(folder)) == self._full(folder)

    def changed(self) -> list[str]:
        return [path for path, known in self._known.items() if stamps.stamp(self._full(path)) != known.stamp]

    def rules_changed(self) -> bool:
        return any(
            known.rules and stamps.stamp(f"{self._full(path)}/{IGNORE_FILE}") != known.rules
            for path, known in self._known.items()
        )

    def restamped(self) -> dict[str, tuple[bytes, list[str], bytes]]:
        """For a checkpoint: each folder with its stamp as it is now. Events do not renew stamps."""
        return {
            path: (stamps.record(self._full(path)), list(known.subfolders), known.rules)
            for path, known in self._known.items()
        }

    def verdicts(self) -> tuple[list[str], list[str], list[str]]:
        """For a checkpoint: the folders that are pruned, nested and needed."""
        return list(self._pruned), list(self._nested), list(self._needed)

    def resume(self, checkpoint: Checkpoint) -> bool:
        """Watch the folders of an earlier run. False if one of them, or its ignore file, has changed."""
        for path, (stamp, subfolders, rules) in checkpoint.folders.items():
            self._watcher.watch(path)
            self._known[path] = _Folder(stamp, set(subfolders), rules)
        self._keys.update(map(self.key, self._known))
        self._pruned, self._nested = set(checkpoint.pruned), set(checkpoint.nested)
        self._needed = set(checkpoint.needed)
        return not (self.changed() or self.rules_changed())

    def forget(self, top: str) -> set[str]:
        """Drop a folder and all below it, and return those that were known."""
        forgotten, left = set(), [top]
        while left:
            self._pruned.discard(folder := left.pop())
            self._nested.discard(folder)
            if known := self._known.pop(folder, None):
                self._watcher.unwatch(folder)
                self._keys[self.key(folder)] -= 1
                forgotten.add(folder)
                left += known.subfolders
        return forgotten

    def scan(self, folders: Iterable[str]) -> set[str]:
        """Read some folders again, and return the new ones that were found and entered below them."""
        entered: set[str] = set()
        # Lazily, and parents first: one that has become a link is forgotten before its turn.
        level: Iterable[str] = (folder for folder in sorted(set(folders)) if not folder or folder in self)
        while found := [child for folder in level for child in self._read(folder)]:
            ignored = self._lister.ignored([child for child in found if not self._is_needed(child)])
            self._pruned |= {child for child in ignored if not self._rules.includes_from(child)}
            level = [child for child in found if child not in self._pruned]
            entered.update(level)
        return entered

    def reach(self, files: Iterable[str]) -> set[str]:
        """Enter the ignored folders that hold some of these files, and return the new ones."""
        for folder in map(self.key, set(map(parent, files))):
            while folder and folder not in self._needed:
                self._needed.add(folder)
                folder = parent(folder)
        # To git, a folder with tracked files is an ordinary one, even with a repository in it.
        ordinary = set(filter(self._is_needed, self._nested))
        self._nested -= ordinary
        wrongly_pruned = set(filter(self._is_needed, self._pruned)).union(
            *(self._known[f].subfolders for f in ordinary)
        )
        self._pruned -= wrongly_pruned
        return self.scan(map(parent, wrongly_pruned))

    def files(self) -> Iterator[str]:
        for folder in self._known:
            yield from self._entries(folder, folders=False)

    def _read(self, folder: str) -> list[str]:
        """Record a folder, and return its subfolders that are new."""
        self._watcher.watch(folder)
        stamp, rules = stamps.record(self._full(folder)), stamps.record(f"{self._full(folder)}/{IGNORE_FILE}")
        subfolders = set(self._entries(folder, folders=True))
        if before := self._known.get(folder):
            # An ignore file that came or changed must go on looking changed, until all is walked anew.
            rules = before.rules or (rules and b"new")
            for gone in before.subfolders - subfolders:
                self.forget(gone)
        else:
            self._keys[self.key(folder)] += 1
        self._known[folder] = _Folder(stamp, subfolders, rules)
        if subfolders and not self._is_needed(folder) and os.path.lexists(self._full(folder) + "/.git"):
            self._nested.add(folder)
            self._pruned |= {child for child in subfolders - self._known.keys() if not self._is_needed(child)}
        return [child for child in subfolders if child not in self._known and child not in self._pruned]

    def _is_needed(self, folder: str) -> bool:
        return self.key(folder) in self._needed

    def _entries(self, folder: str, *, folders: bool) -> list[str]:
        prefix = folder + "/" if folder else ""
        with tolerating(OSError), os.scandir(self._full(folder)) as entries:
            return [
                prefix + _as_git_spells(entry.name)
                for entry in entries
                if entry.is_dir(follow_symlinks=False) == folders and entry.name != ".git"
            ]
        return []

    def _full(self, folder: str) -> str:
        return f"{self._root}/{folder}"
