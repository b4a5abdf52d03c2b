"""The SQLite file of one branch or worktree: its paths, their blobs, and notes such as a calibration."""

import contextlib
import os
import threading
from collections.abc import Iterator, Mapping, MutableMapping
from typing import Any

import apsw

from whereat.logs import tolerating
from whereat.store import database, schema

_NOTE = "note:"


def named_blobs(path: str) -> set[bytes]:
    return {blob for (blob,) in _peek(path, "SELECT blob FROM files")}


def worktree_root(path: str) -> str | None:
    return next(
        (os.fsdecode(root) for (root,) in _peek(path, "SELECT value FROM meta WHERE key = 'root'")), None
    )


def _peek(path: str, sql: str) -> list[Any]:
    """Rows of a file that may be loaded, or just now being made or removed."""
    with tolerating(apsw.Error), contextlib.closing(database.Readers(path)) as file:
        return file.rows(sql)
    return []


class IndexFile(MutableMapping[str, bytes]):
    """As a mapping, it is the index's notes."""

    def __init__(self, path: str, store_identity: str) -> None:
        """Files that were recorded for another store are dropped."""
        self.path = path
        self._store_identity = store_identity
        self._lock = threading.Lock()
        try:
            self._open()
        except database.DAMAGE:
            database.set_aside(path)
            self._open()

    def _open(self) -> None:
        self._db = db = database.open_writer(self.path, schema.INDEX)
        db.pragma("cache_size", 64)
        self.meta: dict[str, str | bytes] = dict(self._rows("SELECT key, value FROM meta"))
        if self.meta.get("store") != self._store_identity:
            with db:
                db.execute("DELETE FROM files; DELETE FROM meta")
                db.execute("INSERT INTO meta VALUES ('store', ?)", (self._store_identity,))
            self.meta = {"store": self._store_identity}

    def _rows(self, sql: str) -> list[Any]:
        return self._db.execute(sql).fetchall()

    def files(self) -> dict[str, tuple[bytes, bytes]]:
        """Each path's blob id, and the stat that it had when it was read."""
        with self._lock:
            try:
                rows = self._rows("SELECT path, blob, stat FROM files")
            except database.DAMAGE:
                self._db.close()
                database.set_aside(self.path)
                self._open()
                rows = []
        paths = os.fsdecode(b"\0".join([row[0] for row in rows])).split("\0")
        return dict(zip(paths, [row[1:] for row in rows], strict=False))

    def save(self, files: Mapping[str, tuple[bytes, bytes] | None], meta: Mapping[str, str | bytes]) -> None:
        """Record some paths, None for one that is gone, in one transaction with `meta`."""
        with self._lock:
            with self._db as db:
                db.executemany(
                    "DELETE FROM files WHERE path = ?", [(os.fsencode(p),) for p in files if not files[p]]
                )
                db.executemany(
                    "INSERT OR REPLACE INTO files VALUES (?, ?, ?)",
                    sorted((os.fsencode(path), *row) for path, row in files.items() if row),
                )
                db.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", meta.items())
            self.meta.update(meta)
            if len(files) > 1000:
                database.checkpoint(self._db)

    def take(self, key: str) -> str | bytes | None:
        """Remove a value from `meta`, and return it."""
        with self._lock:
            if key in self.meta:
                self._db.execute("DELETE FROM meta WHERE key = ?", (key,))
            return self.meta.pop(key, None)

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def __getitem__(self, key: str) -> bytes:
        value = self.meta[_NOTE + key]
        assert isinstance(value, bytes)
        return value

    def __setitem__(self, key: str, value: bytes) -> None:
        self.save({}, {_NOTE + key: value})

    def __delitem__(self, key: str) -> None:
        if self.take(_NOTE + key) is None:
            raise KeyError(key)

    def __iter__(self) -> Iterator[str]:
        return (key.removeprefix(_NOTE) for key in list(self.meta) if key.startswith(_NOTE))

    def __len__(self) -> int:
        return sum(1 for _ in self)
