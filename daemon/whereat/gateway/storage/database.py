"""What accounts, repositories and jobs ask of a database: the SQL that SQLite and PostgreSQL both speak."""

from contextlib import AbstractContextManager
from typing import Any, Protocol

from whereat.pool.storage import Store
from whereat.store.migrations import steps_due

Row = tuple[Any, ...]


class Run(Protocol):
    def __call__(self, sql: str, /, *values: object) -> list[Row]:
        """Run one statement, with `?` for each value."""


class Database(Protocol):
    """Safe to call from many threads. Raises WhereatError where the database cannot be used."""

    skip_locked: str  # Ends a SELECT whose rows no other transaction may take too.

    def run(self, sql: str, /, *values: object) -> list[Row]: ...

    def transaction(self) -> AbstractContextManager[Run]: ...

    def open_pool(self, name: str) -> Store: ...

    def close(self) -> None: ...


def migrate(run: Run, part: str, steps: list[str]) -> None:
    """Take a part of the schema through the steps that it has not had. The caller holds the write lock."""
    run("CREATE TABLE IF NOT EXISTS schema_versions (part TEXT PRIMARY KEY, version INTEGER NOT NULL)")
    run("INSERT INTO schema_versions VALUES (?, 0) ON CONFLICT DO NOTHING", part)
    [(version,)] = run("SELECT version FROM schema_versions WHERE part = ?", part)
    for step in steps_due(version, steps, "the gateway's database"):
        run(step.sql)
        run("UPDATE schema_versions SET version = ? WHERE part = ?", step.version, part)
