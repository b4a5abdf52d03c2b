"""Vectors of code by content, so that what one node embeds no other has to."""

import contextlib
import secrets
import time
from collections.abc import Iterator

from whereat.gateway import settings
from whereat.gateway.storage.database import Database, Run

_WAIT_SECONDS = 0.1


class PostgresVectors:
    """`SharedVectors`."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._holder = secrets.token_hex(8)

    def get(self, keys: list[int]) -> dict[int, bytes]:
        """The caller is expected to `put` the rest. Waits for those that another node is embedding now."""
        while (stored := self._get_or_claim(keys)) is None:
            time.sleep(_WAIT_SECONDS)
        return stored

    def put(self, vectors: dict[int, bytes]) -> None:
        with self._in_turn() as run:
            insert = "INSERT INTO content_vectors SELECT * FROM unnest(?::int8[], ?::bytea[])"
            run(f"{insert} ON CONFLICT DO NOTHING", list(vectors), list(vectors.values()))
            run("DELETE FROM vector_claims WHERE key = ANY(?::int8[])", list(vectors))

    def _get_or_claim(self, keys: list[int]) -> dict[int, bytes] | None:
        """Claims all that are missing or none, so that two nodes never wait for each other."""
        with self._in_turn() as run:
            rows = run("SELECT key, vector FROM content_vectors WHERE key = ANY(?::int8[])", keys)
            stored: dict[int, bytes] = dict(rows)
            if not (missing := list(set(keys) - stored.keys())):
                return stored
            run("DELETE FROM vector_claims WHERE leased_until < ?", now := time.time())
            if run(
                "SELECT 1 FROM vector_claims WHERE key = ANY(?::int8[]) AND holder <> ?",
                missing,
                self._holder,
            ):
                return None
            claim = "INSERT INTO vector_claims SELECT unnest(?::int8[]), ?, ? ON CONFLICT DO NOTHING"
            run(claim, missing, self._holder, now + settings.configured().lease_seconds)
            return stored

    @contextlib.contextmanager
    def _in_turn(self) -> Iterator[Run]:
        with self._database.transaction() as run:
            run("SELECT pg_advisory_xact_lock(hashtext('whereat vectors'))")
            yield run
