"""A pool in one SQLite file, with its vectors in sqlite-vec."""

import contextlib
import json
import os
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import apsw
import msgspec
import numpy as np
import sqlite_vec

from whereat.logs import tolerating
from whereat.pool import wording
from whereat.pool.entries import Entry, decode, encode
from whereat.pool.storage import SHORTLIST, Outcome, Usage, Vector, size_class
from whereat.pool.text import host_of
from whereat.protocol import places
from whereat.protocol.errors import WhereatError
from whereat.store.migrations import run_steps, steps_due

_MOST_SWITCHES = 100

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
    """,
    """
    DROP TABLE IF EXISTS vectors;
    DELETE FROM vector_model;
    CREATE TABLE vectors (entry INTEGER PRIMARY KEY, vector BLOB NOT NULL);
    CREATE TABLE clicks (
        entry TEXT NOT NULL, source TEXT NOT NULL, host TEXT NOT NULL, clicked_at REAL NOT NULL
    );
    CREATE INDEX clicked ON clicks (entry, source);
    CREATE TABLE size AS SELECT count(*) AS entries FROM entries;
    CREATE TRIGGER added AFTER INSERT ON entries BEGIN UPDATE size SET entries = entries + 1; END;
    CREATE TRIGGER deleted AFTER DELETE ON entries BEGIN
        UPDATE size SET entries = entries - 1;
        DELETE FROM vectors WHERE entry = old.number;
        DELETE FROM clicks WHERE entry = old.id;
    END;
    """,
]


class SqliteStore:
    """A `Store`. The file is made or opened at first use, and never replaced, whatever state it is in."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._connection: apsw.Connection | None = None

    @staticmethod
    def holds_pool(path: str) -> bool:
        """Looks without changing the file."""
        try:
            with contextlib.closing(apsw.Connection(path, flags=apsw.SQLITE_OPEN_READONLY)) as db:
                return db.table_exists("main", "vector_model")
        except apsw.Error:
            return False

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
                """
                WITH shortlist AS MATERIALIZED (
                    SELECT rowid AS entry FROM signs WHERE bits MATCH vec_bit(?) AND k = ?
                ), best AS MATERIALIZED (
                    SELECT entry, vec_distance_cosine(vector, ?) AS distance
                    FROM shortlist JOIN vectors USING (entry) ORDER BY distance LIMIT ?
                )
                SELECT record, distance FROM best JOIN entries ON number = entry ORDER BY distance
                """,
                (_signs(vector), SHORTLIST, vector.tobytes(), limit),
            )
            return [(decode(record), 1 - distance) for record, distance in rows]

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
                    db.execute("INSERT INTO vectors VALUES (?, ?)", (number, vector.tobytes()))
                    db.execute(
                        "INSERT INTO signs (rowid, bits) VALUES (?, vec_bit(?))", (number, _signs(vector))
                    )

    def reject(self, pairs: Collection[tuple[str, str]]) -> None:
        with self._transaction("IMMEDIATE") as db:
            db.executemany("INSERT OR IGNORE INTO rejections VALUES (?, ?)", list(pairs))

    def rejected(self, key: str) -> set[str]:
        with self._transaction() as db:
            return {
                str(other) for (other,) in db.execute("SELECT other FROM rejections WHERE key = ?", (key,))
            }

    def click(self, entry: str, source: str) -> None:
        with self._transaction("IMMEDIATE") as db:
            insert = "INSERT INTO clicks SELECT id, ?, ?, ? FROM entries WHERE id = ?"
            db.execute(insert, (source, host_of(source), time.time(), entry))

    def clicks(self, entries: Collection[str]) -> dict[str, Counter[str]]:
        counts = defaultdict[str, Counter[str]](Counter)
        with self._transaction() as db:
            rows: Any = db.execute(
                "SELECT entry, source, count(*) FROM clicks"
                " WHERE entry IN (SELECT value FROM json_each(?)) GROUP BY entry, source",
                (json.dumps(list(entries)),),
            )
            for entry, source, count in rows:
                counts[entry][source] = count
        return counts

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


def _use_wal(db: apsw.Connection) -> None:
    """The switch fails at once beside another writer, whatever the busy timeout. A transaction does wait."""
    for _ in range(_MOST_SWITCHES):
        with tolerating(apsw.BusyError):
            db.pragma("journal_mode", "WAL")
            return
        with db:
            pass
    db.pragma("journal_mode", "WAL")


def _open(path: str) -> apsw.Connection:
    if not os.path.exists(path):
        places.make_private(os.path.dirname(path))
    with contextlib.ExitStack() as on_failure:
        db = on_failure.enter_context(contextlib.closing(apsw.Connection(path)))
        db.set_busy_timeout(10_000)
        db.enable_load_extension(True)
        db.load_extension(sqlite_vec.loadable_path())
        db.enable_load_extension(False)
        db.transaction_mode = "IMMEDIATE"
        with db:
            run_steps(db, steps_due(db.pragma("user_version"), MIGRATIONS, f"the pool {path}"))
        _use_wal(db)
        db.pragma("synchronous", "NORMAL")
        db.pragma("secure_delete", True)
        on_failure.pop_all()
    return db


def _select(db: apsw.Connection, clause: str, *values: str | float) -> list[Entry]:
    return [decode(str(record)) for (record,) in db.execute(f"SELECT record FROM entries {clause}", values)]


def _count(db: apsw.Connection) -> int:
    return int(db.execute("SELECT entries FROM size").get)


def _put(db: apsw.Connection, entry: Entry) -> bool:
    key, record = wording.key(entry.question), encode(entry)
    for old in _select(db, "WHERE id = ?", entry.id):
        if not entry.completes(old):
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
        db.executemany("DELETE FROM signs WHERE rowid = ?", numbers)
    return len(numbers)


def _model(db: apsw.Connection) -> str | None:
    identity: str | None = db.execute("SELECT identity FROM vector_model").get
    return identity


def _drop_vectors(db: apsw.Connection) -> None:
    db.execute("DROP TABLE IF EXISTS signs; DELETE FROM vectors; DELETE FROM vector_model")
    db.execute("UPDATE entries SET embedded = 0 WHERE embedded")


def _signs(vector: Vector) -> bytes:
    return np.packbits(vector > 0).tobytes()


def _start_vectors(db: apsw.Connection, model: str, dimension: int) -> None:
    _drop_vectors(db)
    db.execute(f"CREATE VIRTUAL TABLE signs USING vec0(bits bit[{(dimension + 7) // 8 * 8}])")
    db.execute("INSERT INTO vector_model VALUES (?)", (model,))
