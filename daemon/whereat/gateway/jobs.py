"""The queue of sync jobs: one for each repository, held by one node at a time on a lease."""

import secrets
import time
from typing import Literal

import msgspec

from whereat.gateway import settings
from whereat.gateway.listing import SyncProgress
from whereat.gateway.storage.database import Database

Stage = Literal["waiting", "indexing", "embedding", "ready", "on demand"]


class BranchState(msgspec.Struct):
    name: str
    commit: str
    state: Stage
    files: int | None = None
    pending: int = 0  # Files while it is indexing, and vectors while it is embedding.

    def update(self, files: int, pending_files: int, pending_vectors: int) -> None:
        self.state = "indexing" if pending_files else "embedding" if pending_vectors else "ready"
        self.files, self.pending = files, pending_files or pending_vectors


class SyncReport(msgspec.Struct):
    """How far a repository's sync has got."""

    version: int = 1
    branches: list[BranchState] = []
    fetched_at: float | None = None
    error: str = ""

    @property
    def state(self) -> str:
        if self.error or not self.fetched_at:
            return "failed" if self.error else "waiting"
        states = {branch.state for branch in self.branches}
        return next((each for each in ("indexing", "waiting", "embedding") if each in states), "ready")

    def to_wire(self) -> SyncProgress:
        branches = msgspec.to_builtins(self.branches)
        return {
            "state": self.state,
            "fetched_at": self.fetched_at,
            "error": self.error or None,
            "branches": branches,
        }


class Jobs:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._holder = secrets.token_hex(8)

    def request(self, repository: str) -> None:
        """Have a repository fetched soon, even if its job is running now."""
        self._database.run("UPDATE sync_jobs SET pushed = TRUE WHERE repository = ?", repository)

    def claim(self) -> str | None:
        """Take a repository that is due, or whose node has died."""
        now = time.time()
        rows = self._database.run(
            "UPDATE sync_jobs SET holder = ?, leased_until = ?, pushed = FALSE, due_at = 0 WHERE repository ="
            " (SELECT repository FROM sync_jobs WHERE (pushed OR due_at <= ?) AND leased_until <= ?"
            f" ORDER BY pushed DESC, due_at LIMIT 1 {self._database.skip_locked}) RETURNING repository",
            *(self._holder, _lease_end(), now, now),
        )
        return rows[0][0] if rows else None

    def renew(self, repository: str) -> None:
        self._update(repository, "leased_until = ?", _lease_end())

    def take_push(self, repository: str) -> bool:
        """Whether a push has been announced since the job was claimed, or this was last asked."""
        take = (
            "UPDATE sync_jobs SET pushed = FALSE WHERE repository = ? AND holder = ? AND pushed RETURNING 1"
        )
        return bool(self._database.run(take, repository, self._holder))

    def write_report(self, repository: str, report: SyncReport) -> bool:
        """False if the job is no longer this node's."""
        return self._update(repository, "report = ?", msgspec.json.encode(report).decode())

    def release(self, repository: str, delay_seconds: float | None) -> None:
        """Give up the lease. With no delay the job is unfinished, and any node may go on with it at once."""
        due_at = 0 if delay_seconds is None else time.time() + delay_seconds
        self._update(repository, "holder = NULL, leased_until = 0, due_at = ?", due_at)

    def report(self, repository: str) -> SyncReport:
        rows = self._database.run("SELECT report FROM sync_jobs WHERE repository = ?", repository)
        return msgspec.json.decode(rows[0][0], type=SyncReport) if rows else SyncReport()

    def has_fetched(self, repository: str, since: float) -> bool:
        """Whether a fetch that was requested at that time has ended, well or not."""
        select = "SELECT due_at FROM sync_jobs WHERE repository = ? AND NOT pushed"
        rows = self._database.run(select, repository)
        return bool(rows) and (rows[0][0] > 0 or (self.report(repository).fetched_at or 0) >= since)

    def finished(self) -> set[str]:
        """The repositories whose last job ran to its end."""
        return {name for (name,) in self._database.run("SELECT repository FROM sync_jobs WHERE due_at > 0")}

    def _update(self, repository: str, changes: str, *values: object) -> bool:
        update = f"UPDATE sync_jobs SET {changes} WHERE repository = ? AND holder = ? RETURNING 1"
        return bool(self._database.run(update, *values, repository, self._holder))


def _lease_end() -> float:
    return time.time() + settings.configured().lease_seconds
