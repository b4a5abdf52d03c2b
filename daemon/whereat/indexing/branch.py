"""The index of a branch, kept at its tip, or of any one commit. It is read from git's objects."""

import os
import threading
from collections.abc import Callable, Sequence

from whereat.indexing.changes import Changes
from whereat.indexing.index import FILES_IN_A_SAVE, Index
from whereat.protocol.reasons import Reason
from whereat.sources import stamps
from whereat.sources.git import Git, Revision
from whereat.sources.rules import Rules
from whereat.sources.snapshot import Snapshot, read_blobs
from whereat.sources.submodules import Survey
from whereat.store.catalog import Lookup
from whereat.store.content import ContentStore
from whereat.store.index_file import IndexFile
from whereat.store.records import Key


class BranchIndex(Index):
    def __init__(
        self,
        store: ContentStore,
        file: IndexFile,
        changed: Changes,
        analyse: Callable[[Index, list[Key], bool], None],
        revision: Revision,
        git: Git,
        rules: Rules,
    ) -> None:
        super().__init__(store, file, changed)
        self.revision = revision
        self.syncing = threading.RLock()
        self._analyse = analyse
        self._git, self._rules = git, rules
        self._synced: tuple[object, ...] = ()
        self._survey = Survey(git)

    def refresh(self, git: Git) -> None:
        """Move to the tip, resolved under the lock so that a slow request cannot move the index back."""
        with self.syncing:
            commit = git.resolve(self.revision.ref).commit if self.revision.ref else self.revision.commit
            assert commit
            self._git, rules = git, self._rules
            # A partial clone may since have fetched a blob that was absent.
            state = commit, stamps.stamp(git.common_dir + "/objects/pack")
            if state == self._synced and self._has_same_submodules(git):
                return
            snapshot = Snapshot(git, commit, rules)
            tree = snapshot.files
            stored = {} if self._synced else self.file.files()
            with self._changed:
                entries: dict[str, Key | Reason | None] = dict.fromkeys([*stored, *self.keys, *self.skipped])
                known = self.keys.copy()
            for path, blob in tree.items():
                if isinstance(blob, Reason):
                    entries[path] = blob
                else:
                    entries[path] = rules.refusal(path, tracked=True) or Key(blob, *rules.reading(path))
            saved = {p for p, row in stored.items() if isinstance(entries[p], Key) and tree[p] == row[0]}
            entries = {
                path: entry for path, entry in entries.items() if not entry or entry != known.get(path)
            }
            with self._changed:
                self._set_submodules(snapshot.submodules)
                wanted = self.put(entries, saved)
                self.revision = self.revision._replace(commit=commit)
            self._synced, self._survey = state, snapshot.survey
            self._analyse(self, wanted, len(wanted) <= FILES_IN_A_SAVE)

    def _has_same_submodules(self, git: Git) -> bool:
        """Another worktree may have checked out one that the last had no repository for."""
        may_gain = git.root != self._survey.root and any(each.absence for each in self.submodules)
        return not may_gain and self._survey.is_current()

    def load(self, files: Sequence[tuple[str, Key]]) -> list[bytes | Reason | None]:
        blobs = [(path, key.blob) for path, key in files]
        found = read_blobs(self._git, self.submodules, blobs, self._rules.max_bytes)
        return [
            data if isinstance(data, Reason) else self._rules.refusal_of_bytes(path, data) or data
            for (path, _), data in zip(files, found, strict=True)
        ]

    def _find(self, path: str, key: Key) -> Lookup:
        """A blob that the store has is not read again, but other settings may have let it in."""
        found = super()._find(path, key)
        if not isinstance(found, int):
            return found
        size, note = self.store.catalog.size_and_note(found)
        return self._rules.refusal_of_content(path, size, note == Reason.SECRET) or found

    def _row(self, path: str) -> tuple[bytes, bytes] | None:
        key = self._settled_key(path)
        return key and (key.blob, b"")

    def _meta(self) -> dict[str, str | bytes]:
        return {
            "ref": os.fsencode(self.revision.ref or ""),
            "commit": "" if self.waiting else str(self.revision.commit),
        }
