"""A pool in one SQLite file, with its vectors in sqlite-vec."""

import contextlib
import json
import os
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import apsw
import msgspec
import sqlite_vec

from whereat.pool import wording
from whereat.pool.entries import Entry
from whereat.pool.storage import Outcome, Usage, Vector, size_class
from whereat.protocol import places
from whereat.protocol.errors import WhereatError

# The file's user_version counts the steps that it has been through. Append; never edit a released one.
MIGRATIONS = [
    """
    CREATE TABLE entries (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        id TEXT NOT NULL UNIQUE,
        key TEXT NOT NULL UNIQUE,
        signature TEXT NOT NULL,
        created_at REAL NOT NULL,
        embedded INTEGER NOT NULL DEFAULT 0,
        record TEXT NOT NULL
    );
    CREATE INDEX by_signature ON entries (signature, created_at);
    CREATE INDEX by_time ON entries (created_at);
    CREATE INDEX unembedded ON entries (created_at) WHERE NOT embedded;
    CREATE TABLE vector_model (identity TEXT NOT NULL);
    CREATE TABLE rejections (key TEXT, other TEXT, PRIMARY KEY (key, other)) WITHOUT ROWID;
    CREATE TABLE tallies (
        size INTEGER, outcome TEXT, count INTEGER NOT NULL, PRIMARY KEY (size, outcome)
    ) WITHOUT ROWID;
    """
]

_decode = msgspec.json.Decoder(Entry).decode


class SqliteStore:
    """A `Store`. The file is made or opened at first use, and never replaced, whatever state it is in."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._connection: apsw.Connection | None = None

    def put(self, entries: Sequence[Entry]) -> int:
        with self._transaction("IMMEDIATE") as db:
            return sum(_put(db, entry) for entry in entries)

    def get(self, entry: str) -> Entry | None:
        with self._transaction() as db:
            return next(iter(_select(db, "WHERE id = ?", entry)), None)

    def entries(self, limit: int, offset: int = 0) -> list[Entry]:
        with self._transaction() as db:
            return _select(db, "ORDER BY created_at DESC, number DESC LIMIT ? OFFSET ?", limit, offset)

    def forget(self, entries: Collection[str] | None) -> int:
        with self._transaction("IMMEDIATE") as db:
            if entries is None:
                db.execute("DELETE FROM rejections")
                _drop_vectors(db)
                count = _delete(db, "TRUE")
            else:
                count = _delete(db, "id IN (SELECT value FROM json_each(?))", json.dumps(list(entries)))
        # What the user asked to forget must not linger in the log.
        with self._connected() as db:
            db.pragma("wal_checkpoint", "TRUNCATE")
        return count

    def lookup(self, key: str, signature: str, limit: int) -> list[Entry]:
        with self._transaction() as db:
            clause = "WHERE key = ?1 OR signature = ?2 ORDER BY key = ?1 DESC, created_at DESC LIMIT ?3"
            return _select(db, clause, key, signature, limit)

    def nearest(self, model: str, vector: Vector, limit: int) -> list[tuple[Entry, float]]:
        with self._transaction() as db:
            if _model(db) != model:
                return []
            rows: Any = db.execute(
                "SELECT record, distance FROM vectors JOIN entries ON number = vectors.rowid"
                " WHERE vector MATCH ? AND k = ? ORDER BY distance",
                (vector.tobytes(), limit),
            )
            return [(_decode(record), 1 - distance) for record, distance in rows]

    def unembedded(self, model: str, limit: int) -> list[Entry]:
        with self._transaction() as db:
            condition = "WHERE NOT embedded" if _model(db) == model else ""
            return _select(db, f"{condition} ORDER BY created_at DESC LIMIT ?", limit)

    def put_vectors(self, model: str, vectors: Mapping[str, Vector]) -> None:
        with self._transaction("IMMEDIATE") as db:
            for entry, vector in vectors.items():
                if _model(db) != model:
                    _start_vectors(db, model, len(vector))
                claim = "UPDATE entries SET embedded = 1 WHERE id = ? AND NOT embedded RETURNING number"
                if number := db.execute(claim, (entry,)).get:
                    db.execute(
                        "INSERT INTO vectors (rowid, vector) VALUES (?, ?)", (number, vector.tobytes())
                    )

    def reject(self, pairs: Collection[tuple[str, str]]) -> None:
        with self._transaction("IMMEDIATE") as db:
            db.executemany("INSERT OR IGNORE INTO rejections VALUES (?, ?)", list(pairs))

    def rejected(self, key: str) -> set[str]:
        with self._transaction() as db:
            return {
                str(other) for (other,) in db.execute("SELECT other FROM rejections WHERE key = ?", (key,))
            }

    def tally(self, outcome: Outcome) -> None:
        with self._transaction("IMMEDIATE") as db:
            db.execute(
                "INSERT INTO tallies VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1",
                (size_class(_count(db)), outcome),
            )

    def usage(self) -> Usage:
        with self._transaction() as db:
            rows: Any = db.execute("SELECT size, outcome, count FROM tallies")
            tallies = {(size, outcome): count for size, outcome, count in rows}
            return Usage(_count(db), db.pragma("page_count") * db.pragma("page_size"), tallies)

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
                self._connection = None

    @contextlib.contextmanager
    def _transaction(self, kind: str = "DEFERRED") -> Iterator[apsw.Connection]:
        with self._connected() as db:
            db.transaction_mode = kind
            with db:
                yield db

    @contextlib.contextmanager
    def _connected(self) -> Iterator[apsw.Connection]:
        with self._lock:
            try:
                self._connection = self._connection or _open(self._path)
                yield self._connection
            except (apsw.CorruptError, apsw.NotADBError, msgspec.DecodeError) as error:
                hint = "It was left as it is. Restore a backup, or move it away and restart the daemon."
                raise WhereatError("damaged", f"The pool {self._path} is damaged: {error}.", hint) from error
            except apsw.Error as error:
                hint = "Check that its disk has room, and that you can write to it."
                raise WhereatError(
                    "unavailable", f"Cannot use the pool {self._path}: {error}.", hint
                ) from error


def _open(path: str) -> apsw.Connection:
    places.make_private(os.path.dirname(path))
    with contextlib.ExitStack() as on_failure:
        db = on_failure.enter_context(contextlib.closing(apsw.Connection(path)))
        db.set_busy_timeout(10_000)
        db.enable_load_extension(True)
        db.load_extension(sqlite_vec.loadable_path())
        db.enable_load_extension(False)
        db.transaction_mode = "IMMEDIATE"
        with db:
            version = db.pragma("user_version")
            if version > len(MIGRATIONS):
                message = f"A newer whereat wrote the pool {path}, so it was left as it is."
                raise WhereatError("newer_format", message, "Upgrade whereat.")
            for number, step in enumerate(MIGRATIONS[version:], version + 1):
                db.execute(step)
                db.pragma("user_version", number)
        db.pragma("journal_mode", "WAL")
        db.pragma("synchronous", "NORMAL")
        db.pragma("secure_delete", True)
        on_failure.pop_all()
    return db


def _select(db: apsw.Connection, clause: str, *values: str | float) -> list[Entry]:
    return [_decode(str(record)) for (record,) in db.execute(f"SELECT record FROM entries {clause}", values)]


def _count(db: apsw.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM entries").get)


def _put(db: apsw.Connection, entry: Entry) -> bool:
    key, record = wording.key(entry.question), msgspec.json.encode(entry).decode()
    for old in _select(db, "WHERE id = ?", entry.id):
        same_search = (old.question, old.created_at) == (entry.question, entry.created_at)
        if not same_search or old.distilled or old == entry:
            return False
        db.execute("UPDATE entries SET record = ? WHERE id = ?", (record, entry.id))
        return True
    _delete(db, "key = ? AND created_at <= ?", key, entry.created_at)
    db.execute(
        "INSERT OR IGNORE INTO entries (id, key, signature, created_at, record) VALUES (?, ?, ?, ?, ?)",
        (entry.id, key, wording.signature(entry.question), entry.created_at, record),
    )
    return db.changes() > 0


def _delete(db: apsw.Connection, condition: str, *values: str | float) -> int:
    numbers = db.execute(f"DELETE FROM entries WHERE {condition} RETURNING number", values).fetchall()
    if _model(db):
        db.executemany("DELETE FROM vectors WHERE rowid = ?", numbers)
    return len(numbers)


def _model(db: apsw.Connection) -> str | None:
    identity: str | None = db.execute("SELECT identity FROM vector_model").get
    return identity


def _drop_vectors(db: apsw.Connection) -> None:
    db.execute("DROP TABLE IF EXISTS vectors; DELETE FROM vector_model; UPDATE entries SET embedded = 0")


def _start_vectors(db: apsw.Connection, model: str, dimension: int) -> None:
    _drop_vectors(db)
    columns = f"vector float[{dimension}] distance_metric=cosine, chunk_size=128"
    db.execute(f"CREATE VIRTUAL TABLE vectors USING vec0({columns})")
    db.execute("INSERT INTO vector_model VALUES (?)", (model,))
