"""A `Database` for one machine: a SQLite file, and one more for each pool."""

import contextlib
import os
import threading
from collections.abc import Iterator

import apsw

from whereat.gateway.storage import schema
from whereat.gateway.storage.database import Row, Run, migrate
from whereat.pool.sqlite import SqliteStore
from whereat.protocol import places
from whereat.protocol.errors import WhereatError


class SqliteDatabase:
    # A transaction here has the whole file to itself.
    skip_locked = ""

    def __init__(self, folder: str) -> None:
        places.make_private(folder)
        self._folder, self._path = folder, os.path.join(folder, "gateway.db")
        self._lock = threading.RLock()
        with self._exclusive():
            self._connection = apsw.Connection(self._path)
            self._connection.set_busy_timeout(10_000)
            self._connection.transaction_mode = "IMMEDIATE"
            with self.transaction() as run:
                migrate(run, "accounts", schema.ACCOUNTS)
            self.run("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")

    def run(self, sql: str, /, *values: object) -> list[Row]:
        with self._exclusive():
            return self._connection.execute(sql, values).fetchall()

    @contextlib.contextmanager
    def transaction(self) -> Iterator[Run]:
        with self._exclusive(), self._connection:
            yield self.run

    def open_pool(self, name: str) -> SqliteStore:
        return SqliteStore(os.path.join(self._folder, "pools", name + ".db"))

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextlib.contextmanager
    def _exclusive(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except apsw.Error as error:
                hint = "Check that its disk has room and that you can write to it, or restore a backup."
                raise WhereatError("unavailable", f"Cannot use {self._path}: {error}.", hint) from error
