"""Bearer keys, and the browser sessions that stand for them. Only digests of either are stored."""

import hashlib
import secrets
import time
from typing import Literal, NamedTuple

from whereat.gateway import namespaces, settings
from whereat.gateway.namespaces import Namespace
from whereat.gateway.storage.database import Database
from whereat.pool.text import one_line
from whereat.protocol.errors import WhereatError

Role = Literal["member", "admin", "evaluation"]

DAY_SECONDS = 86_400
SESSION_SECONDS = 7 * DAY_SECONDS


class Key(NamedTuple):
    """What a bearer key may do. A limit of 0 means no limit."""

    namespace: Namespace
    id: str
    label: str
    role: Role
    per_minute: int
    per_day: int
    created_at: float
    expires_at: float | None
    revoked_at: float | None

    @property
    def state(self) -> str:
        if self.revoked_at is not None:
            return "revoked"
        return "expired" if self.expires_at is not None and self.expires_at <= time.time() else "active"


class Keys:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(
        self,
        namespace: str,
        label: str = "",
        role: Role = "member",
        per_minute: int | None = None,
        per_day: int | None = None,
        expires_at: float | None = None,
    ) -> str:
        """A new key, which cannot be had again. Its namespace is made if need be."""
        if not all(0 <= (number or 0) <= settings.MAX_COUNT for number in (per_minute, per_day)):
            hint = f"Give a whole number from 0, which is no limit, to {settings.MAX_COUNT}."
            raise WhereatError("bad_request", "A limit is out of range.", hint)
        defaults, now, key_id = settings.configured(), time.time(), secrets.token_hex(6)
        secret = f"wat_{key_id}_{secrets.token_hex(24)}"
        with self._database.transaction() as run:
            namespaces.create(run, namespace)
            run(
                "INSERT INTO keys VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
                *(key_id, _digest(secret), namespace, one_line(label, 300), role),
                defaults.per_minute if per_minute is None else per_minute,
                defaults.per_day if per_day is None else per_day,
                now,
                expires_at,
            )
        return secret

    def all(self, namespace: str | None = None) -> list[Key]:
        return self._select("name = coalesce(?, name) ORDER BY name, created_at", namespace)

    def revoke(self, given: str, namespace: str | None = None) -> str:
        """Revoke the key with this id or secret, if it is of the namespace, and return its id."""
        for (key_id,) in self._database.run(
            "UPDATE keys SET revoked_at = coalesce(revoked_at, ?)"
            " WHERE (id = ? OR digest = ?) AND namespace = coalesce(?, namespace) RETURNING id",
            *(time.time(), one_line(given, 100), _digest(given), namespace),
        ):
            return str(key_id)
        raise WhereatError("not_found", "There is no such key.", "Give an id from the list of keys.")

    def was_used(self, key: Key) -> bool:
        asked = "SELECT key FROM usage WHERE key = ? UNION ALL SELECT key FROM sessions WHERE key = ? LIMIT 1"
        return bool(self._database.run(asked, key.id, key.id))

    def discard(self, given: str) -> None:
        """Delete the key with this id or secret, which nobody has had."""
        self._database.run("DELETE FROM keys WHERE id = ? OR digest = ?", given, _digest(given))

    def by_secret(self, secret: str) -> Key:
        return self._active("digest = ?", _digest(secret))

    def by_session(self, token: str) -> Key:
        session = "SELECT key FROM sessions WHERE digest = ? AND expires_at > ?"
        return self._active(f"id IN ({session})", _digest(token), time.time())

    def start_session(self, key: Key) -> str:
        token, now = secrets.token_urlsafe(32), time.time()
        with self._database.transaction() as run:
            run("DELETE FROM sessions WHERE expires_at <= ?", now)
            run("INSERT INTO sessions VALUES (?, ?, ?)", _digest(token), key.id, now + SESSION_SECONDS)
        return token

    def end_session(self, token: str) -> None:
        self._database.run("DELETE FROM sessions WHERE digest = ?", _digest(token))

    def _active(self, condition: str, *values: object) -> Key:
        for key in self._select(condition, *values):
            if key.state == "active":
                return key
        hint = "Send `Authorization: Bearer KEY`, with a key from the gateway's operator."
        raise WhereatError("unauthorized", "The key is missing, wrong, revoked or expired.", hint)

    def _select(self, condition: str, *values: object) -> list[Key]:
        columns = f"namespaces.*, {', '.join(Key._fields[1:])}"
        rows = self._database.run(
            f"SELECT {columns} FROM keys JOIN namespaces ON name = namespace WHERE {condition}", *values
        )
        split = len(Namespace._fields)
        return [Key(Namespace(*row[:split]), *row[split:]) for row in rows]


def expiry(days: int | None) -> float | None:
    return time.time() + days * DAY_SECONDS if days else None


def _digest(secret: str) -> str:
    # A secret is random and long, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
