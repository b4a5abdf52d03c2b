"""Tells which files of a worktree or a plain folder may have changed, and reads them.

The first look lists every file and records its stat. A later one follows the watcher's events if those are
known to be complete, and otherwise compares each stat with the recorded one. A change of the ignore rules or
of which submodules are checked out, or a look that failed, starts afresh. A checkpoint of an earlier run may
take the place of the first listing.
"""

import hashlib
import itertools
import os
import stat
from collections.abc import Callable, Iterable, Mapping

from whereat.protocol import VERSION
from whereat.protocol.reasons import Reason
from whereat.protocol.submodules import Submodule
from whereat.sources import stamps
from whereat.sources.checkpoint import Checkpoint
from whereat.sources.folders import Folders, parent
from whereat.sources.git import Git
from whereat.sources.listers import IGNORE_FILE, FolderLister, GitLister, Lister, Standing
from whereat.sources.rules import Rules
from whereat.sources.submodule_lister import SubmoduleLister
from whereat.sources.watcher_choice import start_watcher
from whereat.sources.watchers import Event

_REMEMBERED_IGNORED_FILES = 100_000


def _lister_for(root: str, git: Git | None, rules: Rules) -> Lister:
    if not git:
        return FolderLister(root)
    if rules.settings.submodules:
        return SubmoduleLister(git, rules)
    return GitLister(root, git.git_dir, git.common_dir)


class Tree:
    """Not thread-safe: draining the watcher and recording what it said must happen under one lock."""

    def __init__(self, root: str, git: Git | None, rules: Rules, on_change: Callable[[], None]) -> None:
        self.root = root
        self.rules = rules
        self.listed: dict[str, Standing] = {}
        self._lister = _lister_for(root, git, rules)
        self.ignores_case = self._lister.ignores_case()
        git_dir = git.git_dir if git else None
        self.watcher = start_watcher(rules.settings.watcher, root, git_dir, on_change, self._is_listed)
        self.stamps: dict[str, bytes] = {}
        self._hash_name = git.hash_name if git else "sha1"
        self._absent: dict[str, Reason] = {}
        self._rule_stamps: dict[str, bytes] = {}
        self._folders = Folders(root, self._lister, rules, self.watcher, self.ignores_case)
        self._ignored: set[str] = set()
        self._linked: set[str] = set()
        self._in_step = False

    def changes(self) -> set[str]:
        """The paths that must be read again. If it fails, the next call starts afresh."""
        in_step, self._in_step = self._in_step, False
        events = self.watcher.drain()
        in_step &= not self._lister.find_submodules()
        if not in_step or self._rule_files_changed():
            changed = self._start_afresh(events)
        else:
            changed = self._compare() if events is None else self._follow(events)
        self._in_step = True
        return changed

    def checkpoint(self) -> Checkpoint | None:
        """None unless the list is known to be current. It drains the watcher, so it is the last call."""
        folders = self._folders.restamped()
        events = self.watcher.drain()
        if not self._in_step or events or (events is None and self._folders.changed()):
            return None
        return Checkpoint(
            self._fingerprint(),
            self._rule_stamps,
            self._lister.index_stamps(),
            folders,
            *self._folders.verdicts(),
            list(self.listed),
            bytes(self.listed.values()),
            list(self._linked),
        )

    def resume(self, checkpoint: Checkpoint, earlier: dict[str, bytes]) -> set[str] | None:
        """In place of the first look, and given the files' stamps: the paths that must be read again.

        None if the checkpoint is out of date. `changes` then starts afresh.
        """
        self._lister.find_submodules()
        rule_files = self._lister.rule_files()
        if checkpoint.fingerprint != self._fingerprint() or list(checkpoint.rule_stamps) != rule_files:
            return None
        self._lister.assume_listed(checkpoint.index_stamps)
        self._rule_stamps = checkpoint.rule_stamps
        if self._lister.index_changed() or self._rule_files_changed() or not self._folders.resume(checkpoint):
            return None
        standings = {standing.value: standing for standing in Standing}
        self.listed = dict(
            zip(checkpoint.paths, map(standings.__getitem__, checkpoint.standings), strict=True)
        )
        self.stamps, self._linked, self._absent = earlier, set(checkpoint.linked), self._absent_submodules()
        changed = self._restamped(self.listed) | (earlier.keys() - self.listed.keys())
        self._in_step = True
        return changed

    def _fingerprint(self) -> bytes:
        inputs = VERSION, self.rules.settings, self.ignores_case, self.submodules
        return hashlib.sha256(ascii(inputs).encode()).digest()

    def _rule_files_changed(self) -> bool:
        return any(stamps.stamp(path, True) != seen for path, seen in self._rule_stamps.items())

    def seems_unchanged(self) -> bool:
        """By the watcher's word and git's index, with no look at the files. Safe from any thread."""
        return self._in_step and self.watcher.is_silent() and not self._lister.index_changed()

    def has_changed(self, paths: Iterable[str]) -> bool:
        """Whether any of some files is not as it was last read. Safe from any thread."""
        return bool(self._restamped(paths))

    @property
    def submodules(self) -> tuple[Submodule, ...]:
        return self._lister.submodules

    def _is_listed(self, path: str) -> bool:
        return path in self.listed

    def _start_afresh(self, events: list[Event] | None) -> set[str]:
        again = bool(self._rule_stamps)
        self._rule_stamps = {path: stamps.record(path, True) for path in self._lister.rule_files()}
        self._folders.forget("")
        if again:
            self.ignores_case = self._lister.ignores_case()
        self._folders = Folders(self.root, self._lister, self.rules, self.watcher, self.ignores_case)
        tops = [each.path for each in self.submodules]
        self._lister.doubt(tops)
        # A submodule is entered though it is a repository of its own, and even in an ignored folder.
        self._folders.reach(top + "/.git" for top in tops)
        self._folders.scan([""])
        forced = {event.path for event in events or ()}
        return self._list() | self._restamped(self.listed) | (forced & self.listed.keys())

    def _compare(self) -> set[str]:
        moved = self._folders.changed()
        if self.watcher.name == "inotify" or self._folders.rules_changed():
            return self._start_afresh(None)
        self._lister.doubt([*moved, *self._folders.scan(moved)])
        if moved and self._folders.rules_changed():
            return self._start_afresh(None)
        changed = self._list() if moved or self._lister.index_changed() else set()
        return changed | self._restamped(self.listed)

    def _follow(self, events: list[Event]) -> set[str]:
        files, folders = set[str](), set[str]()
        for path, is_folder in events:
            folder, _, name = path.rpartition("/")
            if name == IGNORE_FILE or not path:
                return self._start_afresh(events)
            if name == ".git":
                folders |= {folder} - {""}
            else:
                (folders if is_folder else files).add(path)
        touched = {gone for folder in folders for gone in self._folders.forget(folder)}
        touched |= self._folders.scan(map(parent, folders))
        self._lister.doubt(itertools.chain(touched, map(parent, files | folders)))
        changed = (files | folders) & self.listed.keys()
        new = [p for p in files - changed - self._ignored if os.path.lexists(f"{self.root}/{p}")]
        if touched or self._lister.index_changed():
            changed |= self._list()
            changed |= self._directly_in(touched)
        elif new:
            changed |= self._admit(new)
        # An event names a file as the disk spells it, which git may not.
        if self.ignores_case and (new or files - self.listed.keys()):
            return changed | self._restamped(self.listed)
        # A new hard link's other name may be in the tree too, and no event says which.
        doubtful = (
            self.listed if any(map(self._has_links, (changed | {*new}) - self._linked)) else self._linked
        )
        return changed | self._restamped(doubtful)

    def _has_links(self, path: str) -> bool:
        try:
            found = os.lstat(f"{self.root}/{path}")
        except OSError:
            return False
        return found.st_nlink > 1 and stat.S_ISREG(found.st_mode)

    def _list(self) -> set[str]:
        """List all files anew, and return those that came, went or changed their standing."""
        listed = self._lister.files(self._folders.files())
        entered = self._folders.reach(listed)
        if self.rules.settings.include:
            listed = (
                dict.fromkeys(filter(self.rules.includes, self._folders.files()), Standing.UNTRACKED) | listed
            )
        before, self.listed, self._ignored = self.listed, listed, set()
        changed = {path for path, standing in listed.items() if before.get(path) is not standing}
        absent = self._absent_submodules()
        changed |= {path for path, _ in absent.items() ^ self._absent.items()}
        self._absent = absent
        return changed | self._directly_in(entered) | (before.keys() - listed.keys())

    def _absent_submodules(self) -> dict[str, Reason]:
        return {each.path: each.absence for each in self.submodules if each.absence}

    def _directly_in(self, folders: set[str]) -> set[str]:
        key = self._folders.key
        keys = set(map(key, folders))
        return {path for path in self.listed if key(parent(path)) in keys} if keys else set()

    def _admit(self, paths: list[str]) -> set[str]:
        """Add new files without listing all. Git's index is unchanged, so they are untracked."""
        ignored = {path for path in self._lister.ignored(paths) if not self.rules.includes(path)}
        nested = any(parent(path) and os.path.lexists(f"{self.root}/{parent(path)}/.git") for path in paths)
        if nested or (self.ignores_case and len(ignored) < len(paths)):
            return self._list()
        self._ignored = ignored | (self._ignored if len(self._ignored) < _REMEMBERED_IGNORED_FILES else set())
        admitted = set(paths) - ignored
        self.listed.update(dict.fromkeys(admitted, Standing.UNTRACKED))
        return admitted

    def _restamped(self, paths: Iterable[str]) -> set[str]:
        top, recorded, stamp = self.root + "/", self.stamps.get, stamps.stamp
        return {path for path in paths if (seen := recorded(path)) is None or stamp(top + path) != seen}

    def unchanged(self, earlier: Mapping[str, bytes]) -> list[str]:
        """Given the stamps from an earlier run, the files that still count and have not changed since."""
        same, top, listed = [], self.root + "/", self.listed
        for path, stamp in earlier.items():
            if path not in listed or not self._folders.has_listed(parent(path)):
                continue
            try:
                found = os.lstat(top + path)
            except OSError:
                continue
            tracked = listed[path] is not Standing.UNTRACKED
            if stamps.packed(found) == stamp and not self.rules.refusal(path, tracked):
                self.stamps[path] = stamp
                if found.st_nlink > 1:
                    self._linked.add(path)
                same.append(path)
        return same

    def identify(self, path: str) -> bytes | Reason | None:
        """A file's blob id, or the reason why it is skipped, or None if it does not count."""
        standing = self.listed.get(path)
        self._linked.discard(path)
        if standing is None:
            self.stamps.pop(path, None)
            return None
        if path in self._absent:
            self.stamps[path] = stamps.record(f"{self.root}/{path}")
            return self._absent[path]
        try:
            found = os.lstat(f"{self.root}/{path}")
        except OSError as error:
            self.stamps[path] = b""
            if standing is Standing.SPARSE:
                return Reason.SPARSE
            return Reason.UNREADABLE if isinstance(error, PermissionError) else None
        self.stamps[path] = stamps.to_record(found)
        # The walk follows no link, so this keeps out a file whose folder has become one.
        if not self._folders.has_listed(parent(path)):
            return None
        if found.st_nlink > 1 and stat.S_ISREG(found.st_mode):
            self._linked.add(path)
        if reason := self.rules.refusal(path, standing is not Standing.UNTRACKED) or self._unfit(path, found):
            return reason
        data = self.read(path)
        return data if isinstance(data, Reason) else self.blob_id(data)

    def _unfit(self, path: str, found: os.stat_result) -> Reason | None:
        if stat.S_ISREG(found.st_mode):
            return Reason.TOO_LARGE if found.st_size > self.rules.max_bytes else None
        if stat.S_ISLNK(found.st_mode):
            return Reason.LINK
        return Reason.NESTED if os.path.lexists(f"{self.root}/{path}/.git") else Reason.NOT_REGULAR

    def why_unlisted(self, path: str) -> Reason:
        full = f"{self.root}/{path}"
        if os.path.isabs(path) or ".." in path.split("/"):
            return Reason.OUTSIDE
        if not os.path.lexists(full):
            return Reason.MISSING
        tops = {each.path for each in self.submodules}
        while path := parent(path):
            if os.path.islink(f"{self.root}/{path}"):
                return Reason.LINK
            if path not in tops and os.path.lexists(f"{self.root}/{path}/.git"):
                return Reason.NESTED
        return Reason.NOT_REGULAR if os.path.isdir(full) else Reason.IGNORED

    def read(self, path: str) -> bytes | Reason:
        """A file's bytes, or the reason why they are not read. Safe from any thread."""
        try:
            # The file may have become a link or a FIFO since its stat.
            descriptor = os.open(f"{self.root}/{path}", os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
            try:
                data = os.read(descriptor, min(os.fstat(descriptor).st_size, self.rules.max_bytes) + 1)
            finally:
                os.close(descriptor)
        except OSError:
            return Reason.UNREADABLE
        return self.rules.refusal_of_bytes(path, data) or data

    def blob_id(self, data: bytes) -> bytes:
        """Git's own id, so that a file and its committed blob are one entry of the store."""
        digest = hashlib.new(self._hash_name, b"blob %d\0" % len(data), usedforsecurity=False)
        digest.update(data)
        return digest.digest()
