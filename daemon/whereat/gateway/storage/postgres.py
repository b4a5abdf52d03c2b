"""A `Database` that any number of nodes share."""

import contextlib
from collections.abc import Iterator

import psycopg
from psycopg_pool import ConnectionPool

from whereat.gateway.storage import schema
from whereat.gateway.storage.database import Row, Run, migrate
from whereat.gateway.storage.postgres_pool import PostgresStore
from whereat.logs import tolerating
from whereat.pool.storage import SHORTLIST
from whereat.protocol.errors import WhereatError

_CONNECTIONS = 10
_PATIENCE_SECONDS = 5
_REMEDY = "Check WHEREAT_DATABASE_URL, and that PostgreSQL is running and has pgvector 0.8 or later."


class PostgresDatabase:
    skip_locked = "FOR UPDATE SKIP LOCKED"

    def __init__(self, url: str) -> None:
        options = {"autocommit": True, "connect_timeout": _PATIENCE_SECONDS, "client_encoding": "utf8"}
        try:
            # Not through the pool of connections, which would hide why it cannot connect.
            with psycopg.connect(url, **options) as connection, connection.transaction():  # type: ignore[arg-type]
                run = _runner(connection)
                run("SELECT pg_advisory_xact_lock(hashtext('whereat migrations'))")
                migrate(run, "accounts", schema.ACCOUNTS)
                migrate(run, "shared", schema.SHARED)
        except psycopg.Error as error:
            # libpq quotes an address that it cannot parse, password and all.
            unparsed = isinstance(error, psycopg.ProgrammingError) and not error.sqlstate
            raise _unavailable("its address is malformed" if unparsed else error) from None
        self._connections = ConnectionPool(
            url,
            kwargs=options,
            min_size=1,
            max_size=_CONNECTIONS,
            timeout=_PATIENCE_SECONDS,
            # Its waits between attempts double, and would outlast a restart of the server by minutes.
            reconnect_timeout=2,
            configure=_configure,
            open=True,
        )

    def run(self, sql: str, /, *values: object) -> list[Row]:
        with self._connection() as connection:
            return _runner(connection)(sql, *values)

    @contextlib.contextmanager
    def transaction(self) -> Iterator[Run]:
        with self._connection() as connection, connection.transaction():
            yield _runner(connection)

    def open_pool(self, name: str) -> PostgresStore:
        return PostgresStore(self, name)

    def close(self) -> None:
        self._connections.close()

    @contextlib.contextmanager
    def _connection(self) -> Iterator[psycopg.Connection[Row]]:
        try:
            with self._connections.connection() as connection:
                if _is_alive(connection):
                    yield connection
                    return
            # The server has restarted, so the other idle connections are dead too.
            self._connections.check()
            with self._connections.connection() as connection:
                yield connection
        except psycopg.Error as error:
            raise _unavailable(error) from error


def _runner(connection: psycopg.Connection[Row]) -> Run:
    def run(sql: str, /, *values: object) -> list[Row]:
        cursor = connection.execute(sql.replace("?", "%s").encode(), values or None)
        return cursor.fetchall() if cursor.description else []

    return run


def _configure(connection: psycopg.Connection[Row]) -> None:
    # An iterative scan goes on past deleted rows, where a plain one would come back short.
    connection.execute(f"SET hnsw.ef_search = {SHORTLIST}; SET hnsw.iterative_scan = relaxed_order".encode())


def _is_alive(connection: psycopg.Connection[Row]) -> bool:
    with tolerating(psycopg.OperationalError):
        connection.execute("")
    return not connection.closed


def _unavailable(reason: object) -> WhereatError:
    return WhereatError("unavailable", f"Cannot use PostgreSQL: {' '.join(str(reason).split())}.", _REMEDY)
