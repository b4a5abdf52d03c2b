"""Brings a database to the newest schema. Step N of a list of SQL scripts leads from version N to N + 1."""

from collections.abc import Sequence
from typing import NamedTuple

import apsw

from whereat.protocol.errors import WhereatError


class Step(NamedTuple):
    version: int  # That which it leads to.
    sql: str


def steps_due(
    version: int, scripts: Sequence[str], what: str, remedy: str = "Upgrade whereat."
) -> list[Step]:
    """Call it before anything is written: a newer release's database must stay exactly as it is."""
    if version > len(scripts):
        formats = f"its format is {version}, not {len(scripts)}"
        message = f"A newer whereat wrote {what}, so it was left as it is: {formats}."
        raise WhereatError("newer_format", message, remedy)
    return list(map(Step._make, enumerate(scripts[version:], version + 1)))


def run_steps(connection: apsw.Connection, steps: Sequence[Step]) -> None:
    """For a SQLite file that keeps its version in `user_version`. A step that fails changes nothing."""
    for step in steps:
        with connection:
            connection.execute(step.sql)
            connection.pragma("user_version", step.version)
