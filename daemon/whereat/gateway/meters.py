"""Rate limits, daily quotas and usage, counted in the database so that all nodes share them."""

import math
import time
from typing import NamedTuple

from whereat.gateway.keys import DAY_SECONDS, Key
from whereat.gateway.storage.database import Database, Run
from whereat.protocol.errors import WhereatError

SHOWN_DAYS = 30


class OverLimit(WhereatError):
    def __init__(self, code: str, message: str, wait_seconds: int) -> None:
        super().__init__(code, message, f"Try again in {wait_seconds:,} seconds.")
        self.wait_seconds = wait_seconds


class UsageRow(NamedTuple):
    day: str
    namespace: str
    key: str
    label: str
    method: str
    requests: int


class Meters:
    def __init__(self, database: Database) -> None:
        self._database = database

    def spend(self, key: Key, method: str) -> None:
        """Count one request, or raise `OverLimit` and count nothing."""
        with self._database.transaction() as run:
            if key.per_day and (wait := _take(run, f"{key.id}/day", DAY_SECONDS, key.per_day)):
                raise OverLimit(
                    "quota_exceeded", f"This key has had its {key.per_day:,} requests today.", wait
                )
            if key.per_minute and (wait := _take(run, f"{key.id}/minute", 60, key.per_minute)):
                raise OverLimit(
                    "rate_limited", f"This key may make {key.per_minute:,} requests a minute.", wait
                )
            run(
                "INSERT INTO usage VALUES (?, ?, ?, 1)"
                " ON CONFLICT (key, day, method) DO UPDATE SET count = usage.count + 1",
                *(key.id, _day(time.time()), method),
            )

    def spend_signup(self, per_day: int, meter: str = "signups") -> None:
        if wait := _take(self._database.run, meter, DAY_SECONDS, per_day):
            self.refund_signup(meter)
            raise OverLimit("quota_exceeded", "No more evaluation keys are issued today.", wait)

    def refund_signup(self, meter: str = "signups") -> None:
        self._database.run("UPDATE meters SET count = count - 1 WHERE name = ? AND count > 0", meter)

    def usage(self, namespace: str | None = None) -> list[UsageRow]:
        """The last `SHOWN_DAYS` days, newest first."""
        rows = self._database.run(
            "SELECT day, namespace, id, label, method, count FROM usage JOIN keys ON id = key"
            " WHERE namespace = coalesce(?, namespace) AND day > ? ORDER BY day DESC, count DESC, id, method",
            *(namespace, _day(time.time() - SHOWN_DAYS * DAY_SECONDS)),
        )
        return [UsageRow(*row) for row in rows]


def _take(run: Run, meter: str, seconds: int, limit: int) -> int:
    """Count one in the clock's present period. Past the limit, gives the seconds until the next."""
    period, elapsed = divmod(time.time(), seconds)
    # A node whose clock is behind counts in the later period, and does not start the earlier one anew.
    [(count,)] = run(
        "INSERT INTO meters VALUES (?, ?, 1) ON CONFLICT (name) DO UPDATE SET"
        " count = CASE WHEN meters.period < excluded.period THEN 1 ELSE meters.count + 1 END,"
        " period = CASE WHEN meters.period < excluded.period THEN excluded.period ELSE meters.period END"
        " RETURNING count",
        *(meter, int(period)),
    )
    return math.ceil(seconds - elapsed) if count > limit else 0


def _day(moment: float) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(moment))
