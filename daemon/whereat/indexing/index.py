"""What a worktree's and a branch's index share: paths, what each holds, and views of them.

A path is given a key: its blob, encoding and language. If the store has that key's analysis, the path has it
at once; otherwise it waits for the text tier. A view is the analysed paths at one moment. If no path came or
went, the next view is a copy of the last with only the changed slots rewritten.
"""

import abc
import threading
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from whereat.analysis.extraction import DOCUMENT_LANGUAGES
from whereat.indexing.changes import Changes
from whereat.protocol.reasons import Reason
from whereat.protocol.submodules import Submodule, submodule_of
from whereat.store.catalog import Lookup
from whereat.store.content import ContentStore
from whereat.store.index_file import IndexFile
from whereat.store.layer import Layer
from whereat.store.paths import PathTable
from whereat.store.records import Key
from whereat.store.view import About, View

# A change of no more files than this goes ahead of bulk work.
FILES_IN_A_SAVE = 16


class Index(abc.ABC):
    """Each path has a key, whose analysis is known or waited for, or a reason why it is skipped."""

    def __init__(self, store: ContentStore, file: IndexFile, changed: Changes) -> None:
        """`changed` guards every index of the repository."""
        self.store = store
        self.file = file
        self.keys: dict[str, Key] = {}
        self.skipped: dict[str, Reason] = {}
        self.waiting: dict[Key, set[str]] = {}
        self.about: About | None = None
        self.submodules: tuple[Submodule, ...] = ()
        self.closed = False
        # How often a path has changed again before it was analysed.
        self.overtaken: Counter[str] = Counter()
        self._changed = changed
        self._analyses: dict[str, int] = {}
        self._unsaved: set[str] = set()
        self._saving = threading.Lock()
        self._view: View | None = None
        self._paths: PathTable | None = None
        self._unseen: set[str] = set()

    @abc.abstractmethod
    def load(self, files: Sequence[tuple[str, Key]]) -> list[bytes | Reason | None]:
        """The bytes of each key, or the reason to skip it, or None if its path no longer holds it."""

    @abc.abstractmethod
    def _row(self, path: str) -> tuple[bytes, bytes] | None:
        """What the index's file should say of a path, under the lock."""

    def _find(self, path: str, key: Key) -> Lookup:
        return self.store.catalog.find(key)

    def _meta(self) -> dict[str, str | bytes]:
        return {}

    def put(self, entries: Mapping[str, Key | Reason | None], saved: Collection[str] = ()) -> list[Key]:
        """Say what some paths hold now, and return the keys that have to be analysed.

        The index's file is known to be right already about the paths in `saved`.
        """
        wanted = []
        with self._changed:
            self._unsaved.update(path for path in entries if path not in saved)
            for path, entry in entries.items():
                if entry != self.keys.get(path) or not entry:
                    self._put(path, entry)
                    if isinstance(entry, Key) and entry in self.waiting:
                        wanted.append(entry)
            self._changed.announce()
        return wanted

    def restore(self, keys: Mapping[str, Key]) -> list[Key]:
        """As `put`, and quicker, for paths that are not here yet and that the index's file is right about."""
        with self._changed:
            analyses, known = self.store.catalog.analyses_of(keys.values()), dict(keys)
            # `_find` may have more to say of a document.
            others = {
                path: known.pop(path)
                for (path, key), analysis in zip(keys.items(), analyses, strict=True)
                if not analysis or key.language in DOCUMENT_LANGUAGES
            }
            if known:
                found = zip(keys, analyses, strict=True)
                self._analyses |= {path: each for path, each in found if each and path not in others}
                self.keys |= known
                self._unseen.update(known)
                self._paths = None
            return self.put(others, keys)

    def _put(self, path: str, entry: Key | Reason | None) -> None:
        before = self.keys.pop(path, None)
        self.skipped.pop(path, None)
        if before and not self._analyses.pop(path, 0) and (paths := self.waiting.get(before)):
            paths.discard(path)
            if not paths:
                del self.waiting[before]
            self.overtaken[path] += 1
        found = self._find(path, entry) if isinstance(entry, Key) else entry
        if isinstance(found, Reason):
            self.skipped[path] = found
        elif isinstance(entry, Key):
            self.keys[path] = entry
            if found:
                self._analyses[path] = found
            else:
                self.waiting.setdefault(entry, set()).add(path)
        if not (isinstance(entry, Key) and entry in self.waiting):
            self.overtaken.pop(path, None)
        if (before is None) != (path not in self.keys):
            self._paths = None
        if before or path in self.keys:
            self._unseen.add(path)

    def settle(self, keys: Iterable[Key]) -> None:
        """Take up those of some keys that the store has by now. Under the lock."""
        for key in keys:
            if key in self.waiting and self.store.catalog.find(key):
                for path in list(self.waiting[key]):
                    self._put(path, key)
                    self._unsaved.add(path)

    def skip(self, key: Key, reason: Reason) -> None:
        with self._changed:
            self.put(dict.fromkeys(self.waiting.get(key, ()), reason))

    @property
    def pending(self) -> int:
        with self._changed:
            return len(self.keys) - len(self._analyses)

    def analyses(self) -> set[int]:
        with self._changed:
            return set(self._analyses.values())

    def skipped_reasons(self) -> Counter[str]:
        with self._changed:
            return Counter(self.skipped.values())

    def why_absent(self, path: str) -> Reason | None:
        if (submodule := submodule_of(path, self.submodules)) and submodule.absence:
            return submodule.absence
        return Reason.PENDING if path in self.keys else self.skipped.get(path)

    def describe(self, about: About) -> None:
        """Say what the views from now on are of."""
        with self._changed:
            if about.submodules != self.submodules:
                about = replace(about, submodules=self.submodules)
            if about != self.about:
                self.about = about
                self._changed.announce()

    def _set_submodules(self, submodules: tuple[Submodule, ...]) -> None:
        if submodules != self.submodules:
            with self._changed:
                self.submodules = submodules
                if self.about:
                    self.describe(self.about)

    def view(self) -> View:
        """The files that are analysed now. An unchanged index gives the same view, caches and all."""
        with self._changed:
            assert self.about
            about = replace(self.about, pending_files=self.pending) if self.waiting else self.about
            last = self._view
            if (
                last
                and not self._unseen
                and last.about == about
                and last.layers[0].catalog is self.store.catalog
            ):
                return last
            if last and self._paths is last.paths:
                analyses = last.layers[0].analyses.copy()
                for path in self._unseen:
                    analyses[self._paths.slots[path]] = self._analyses.get(path, 0)
            else:
                self._paths = PathTable(self.keys)
                analyses = np.array([self._analyses.get(path, 0) for path in self._paths.names], np.int32)
            self._unseen = set()
            if last:
                last.drop_caches()
            about = replace(about, why_absent=self.why_absent, notes=self.file)
            self._view = View(about, self._paths, [Layer(self.store, analyses)])
            return self._view

    def save(self) -> None:
        """Write what has changed to the index's file. It names only content that is committed."""
        with self._saving:
            with self._changed:
                unsaved, self._unsaved = self._unsaved, set()
                rows = {path: self._row(path) for path in unsaved}
                meta = {key: value for key, value in self._meta().items() if self.file.meta.get(key) != value}
            try:
                if rows or meta:
                    self.file.save(rows, meta)
            except BaseException:
                with self._changed:
                    self._unsaved |= unsaved
                raise

    def _settled_key(self, path: str) -> Key | None:
        return self.keys[path] if path in self._analyses else None
