"""Opens SQLite files: WAL, schema versions and migrations, and a pool of readers."""

import contextlib
import logging
import os
from collections.abc import Iterator, Sequence
from typing import Any

import apsw
import zstandard

from whereat.logs import tolerating
from whereat.store.migrations import run_steps, steps_due

IN_MEMORY = ":memory:"
DAMAGE = (apsw.CorruptError, apsw.NotADBError, zstandard.ZstdError)
FAILURES = (apsw.Error, OSError)
_WAL_BYTES = 8 * 1024 * 1024
_IDLE_READERS = 4

log = logging.getLogger(__name__)


def open_writer(path: str, migrations: Sequence[str]) -> apsw.Connection:
    """Open a file at the newest schema. A new one is private, and SQLite gives its WAL the same mode."""
    if path != IN_MEMORY:
        with contextlib.suppress(FileExistsError):
            os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
    connection = apsw.Connection(path)
    try:
        connection.set_busy_timeout(10_000)
        version = connection.pragma("user_version")
        remedy = "Upgrade whereat, or run `whereat forget` in the repository to index it anew."
        steps = steps_due(version, migrations, path, remedy)
        if version == 0:
            connection.pragma("auto_vacuum", "incremental")
        connection.pragma("journal_mode", "wal")
        connection.pragma("synchronous", "normal")
        connection.pragma("journal_size_limit", _WAL_BYTES)
        run_steps(connection, steps)
    except BaseException:
        connection.close()
        raise
    return connection


def open_reader(path: str) -> apsw.Connection:
    connection = apsw.Connection(path, flags=apsw.SQLITE_OPEN_READONLY)
    connection.set_busy_timeout(10_000)
    return connection


def bound_wal(connection: apsw.Connection) -> None:
    """Empty a WAL that overlapping readers have kept from being reused."""
    if connection.filename and os.path.getsize(connection.filename_wal) > 4 * _WAL_BYTES:
        checkpoint(connection)


def checkpoint(connection: apsw.Connection) -> None:
    with tolerating(apsw.BusyError):
        connection.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE)


def capabilities() -> str:
    """The versions of SQLite and its extensions, once each has been seen to work."""
    import sqlite_vec

    with contextlib.closing(apsw.Connection(IN_MEMORY)) as connection:
        connection.execute("CREATE VIRTUAL TABLE probe USING fts5(text, tokenize='trigram')")
        connection.enable_load_extension(True)
        connection.load_extension(sqlite_vec.loadable_path())
        vec = connection.execute("SELECT vec_version()").get
    return f"SQLite {apsw.sqlite_lib_version()} with FTS5, and sqlite-vec {vec}"


def damage_in(path: str) -> str | None:
    """What SQLite's own check finds wrong with a file."""
    try:
        with contextlib.closing(apsw.Connection(path, flags=apsw.SQLITE_OPEN_READONLY)) as connection:
            connection.set_busy_timeout(10_000)
            found: str = connection.execute("PRAGMA quick_check(1)").get
    except DAMAGE as error:
        return str(error)
    return None if found == "ok" else found


def set_aside(path: str) -> None:
    """Keep a damaged file as `path.damaged`, so that a new one can be made."""
    log.warning("%s is damaged, and will be made again", path)
    with contextlib.suppress(FileNotFoundError):
        os.replace(path, path + ".damaged")
    remove(path)


def remove(path: str) -> None:
    for suffix in ("", "-wal", "-shm"):
        with contextlib.suppress(FileNotFoundError):
            os.unlink(path + suffix)


class Readers:
    """Read-only connections to one file, one for each thread that reads at this moment."""

    def __init__(self, path: str, only: apsw.Connection | None = None) -> None:
        """A database in memory has `only` one connection, which its readers share."""
        self._path = path
        self._only = only
        self._idle: list[apsw.Connection] = []
        self._keep = _IDLE_READERS

    def rows(self, sql: str, bindings: Sequence[Any] = ()) -> list[Any]:
        with self.connection() as connection:
            return connection.execute(sql, bindings).fetchall()

    @contextlib.contextmanager
    def connection(self) -> Iterator[apsw.Connection]:
        if self._only:
            yield self._only
            return
        try:
            connection = self._idle.pop()
        except IndexError:
            connection = open_reader(self._path)
        try:
            yield connection
        finally:
            if len(self._idle) < self._keep:
                self._idle.append(connection)
            else:
                connection.close()

    def close(self) -> None:
        self._keep = 0
        self.close_idle()

    def close_idle(self) -> None:
        """With their caches of pages. The next reader opens a new one."""
        with contextlib.suppress(IndexError):
            while True:
                self._idle.pop().close()
