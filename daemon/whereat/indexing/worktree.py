"""The index of a worktree or collection, kept equal to the files on disk.

The tree names the paths that may have changed. They are unread, and in no view, until they are hashed. After
a restart every remembered path is unread, and one whose stat is as it was keeps its blob id with no reading.
After a clean stop the tree goes on from a checkpoint, and only the paths whose stat differs are unread.
"""

import itertools
import os
import threading
import time
from collections.abc import Callable, Sequence

from whereat.analysis.extraction import DOCUMENT_LANGUAGES
from whereat.indexing.changes import Changes
from whereat.indexing.index import FILES_IN_A_SAVE, Index
from whereat.indexing.pacing import Pacing
from whereat.logs import tolerating
from whereat.protocol.errors import WhereatError
from whereat.protocol.reasons import Reason
from whereat.sources import stamps
from whereat.sources.checkpoint import Checkpoint
from whereat.sources.tree import Tree
from whereat.store import database
from whereat.store.catalog import Lookup
from whereat.store.content import ContentStore
from whereat.store.index_file import IndexFile
from whereat.store.records import Key
from whereat.store.view import View

_READ_AT_ONCE = 256
_CHECKPOINT = "checkpoint"


class WorktreeIndex(Index):
    def __init__(
        self,
        store: ContentStore,
        file: IndexFile,
        changed: Changes,
        analyse: Callable[[Index, list[Key], bool], None],
        tree: Tree,
    ) -> None:
        """`analyse` queues keys, and is told whether they come from a save rather than a bulk change."""
        super().__init__(store, file, changed)
        self.tree = tree
        self._analyse = analyse
        self._reading = threading.RLock()
        self._pacing = Pacing(tree.root, tree.rules.max_bytes, tree.watcher.report)
        # Paths that may have changed and are not hashed yet. No view shows them.
        self._unread: dict[str, None] = {}
        self._remembered = file.files()
        if file.meta.get("rules") != tree.rules.fingerprint:
            self._remembered = dict.fromkeys(self._remembered, (b"", b""))
        self._rows: dict[str, tuple[bytes, bytes]] = {}
        self._unread.update(dict.fromkeys(self._remembered))
        self._checkpoint: Checkpoint | None = None

    def resume(self) -> None:
        """Take up at once all the files that are as the last run left them, if it left a checkpoint."""
        # It only saves work, and the first look reports what is wrong.
        with self._reading, tolerating(WhereatError, *database.FAILURES):
            # It vouches for the stored rows, so it must not outlast them.
            packed, rows = self.file.take(_CHECKPOINT), self._remembered
            if not (isinstance(packed, bytes) and (checkpoint := Checkpoint.unpacked(packed))):
                return
            changed = self.tree.resume(checkpoint, {path: row[1] for path, row in rows.items()})
            if changed is not None:
                for path in changed:
                    rows.pop(path, None)
                self._rows, self._remembered, self._unread = rows, {}, dict.fromkeys(sorted(changed))
                self._analyse(self, self.restore(self._keys_of(rows)), False)

    def notice_changes(self, asked: bool = True) -> None:
        """Unless a request has `asked`, a large file that changed a moment ago is left for later."""
        with self._reading:
            if not self.closed:
                changed = self.tree.changes()
                changed = self._pacing.asked(changed) if asked else self._pacing.due(changed)
                self._unread.update(dict.fromkeys(sorted(changed.difference(self._unread))))
                self._set_submodules(self.tree.submodules)

    def read_changes(self, deadline: float, check: Callable[[], None] = lambda: None) -> bool:
        """Hash what may have changed, until the deadline. True if all of it is hashed."""
        is_save = len(self._unread) <= FILES_IN_A_SAVE
        while True:
            with self._reading:
                if self._unread:
                    self._read_some(is_save)
                if not self._unread or time.monotonic() >= deadline:
                    return not self._unread
            check()

    def _read_some(self, is_save: bool) -> None:
        paths = list(itertools.islice(self._unread, _READ_AT_ONCE))
        restored = self._unchanged(paths)
        entries: dict[str, Key | Reason | None] = {}
        saved = set()
        for path in itertools.filterfalse(restored.__contains__, paths):
            found = self.tree.identify(path)
            if isinstance(found, bytes):
                entries[path] = Key(found, *self.tree.rules.reading(path))
                row = found, self.tree.stamps[path]
                if row == self._rows.get(path):
                    saved.add(path)
                self._rows[path] = row
            else:
                entries[path] = found
                self._rows.pop(path, None)
        wanted = self.restore(restored) + self.put(entries, saved)
        for path in paths:
            del self._unread[path]
        if not self._unread:
            # A dict keeps the room of its deleted keys, and walks it at each iteration.
            self._unread, self._remembered = {}, {}
        # Each call starts the upkeep, which would only be in the way of the rest.
        if wanted or not self._unread:
            self._analyse(self, wanted, is_save)

    def _unchanged(self, paths: list[str]) -> dict[str, Key]:
        """The keys of those that are as an earlier run left them, and so need no reading."""
        rows = {path: row for path in paths if (row := self._remembered.pop(path, None))}
        same = {
            path: rows[path] for path in self.tree.unchanged({path: row[1] for path, row in rows.items()})
        }
        self._rows |= same
        return self._keys_of(same)

    def _keys_of(self, rows: dict[str, tuple[bytes, bytes]]) -> dict[str, Key]:
        reading = self.tree.rules.reading
        return {path: Key(row[0], *reading(path)) for path, row in rows.items()}

    def load(self, files: Sequence[tuple[str, Key]]) -> list[bytes | Reason | None]:
        loaded: list[bytes | Reason | None] = []
        for path, key in files:
            data = self.tree.read(path)
            if isinstance(data, bytes) and self.tree.blob_id(data) == key.blob:
                loaded.append(data)
                continue
            loaded.append(None)
            with self._reading:
                self._unread = {path: None} | self._unread
                self._read_some(is_save=True)
        return loaded

    def view(self) -> View:
        with self._reading:
            view = super().view()
            if not self._unread:
                return view
            with self._changed:
                waiting = (path for paths in self.waiting.values() for path in paths)
                return view.without(self._unread, len(self._unread.keys() | waiting))

    def view_once_read(self, deadline: float, check: Callable[[], None]) -> View:
        """As `view`, but what another thread's look has put in doubt is hashed first, until the deadline."""
        while True:
            with self._reading:
                if not self._unread or time.monotonic() >= deadline:
                    return self.view()
            self.read_changes(deadline, check)

    def modified(self, path: str) -> float | None:
        row = self._rows.get(path)
        return stamps.modified(row[1]) if row else None

    def close(self) -> None:
        with self._reading:
            if not (self.closed or self._unread):
                self._checkpoint = self.tree.checkpoint()
            self.closed = True
            self._pacing.take_all()
            self.tree.watcher.close()

    def _find(self, path: str, key: Key) -> Lookup:
        """A document's text can be larger than its file."""
        found = super()._find(path, key)
        if key.language in DOCUMENT_LANGUAGES and isinstance(found, int):
            size, _ = self.store.catalog.size_and_note(found)
            return Reason.TOO_LARGE if size > self.tree.rules.max_bytes else found
        return found

    def _row(self, path: str) -> tuple[bytes, bytes] | None:
        # A binary file has a row too, so that it is not read again after a restart.
        row, key = self._rows.get(path), self._settled_key(path)
        return row if row and (path in self.skipped or (key and key.blob == row[0])) else None

    def _meta(self) -> dict[str, str | bytes]:
        last = {_CHECKPOINT: self._checkpoint.packed()} if self._checkpoint else {}
        return {"root": os.fsencode(self.tree.root), "rules": self.tree.rules.fingerprint, **last}
