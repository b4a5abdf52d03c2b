"""The list of what whereat has written outside its own folders, from which `uninstall` takes it back."""

import contextlib
import fcntl
import json
import os
from collections.abc import Iterator
from typing import NamedTuple

from whereat.protocol import places
from whereat.protocol.errors import WhereatError
from whereat.protocol.replacing import replace_file

_VERSION = 1


class Entry(NamedTuple):
    kind: str  # `hooks`, a target of `whereat setup`, or an agent with `-instructions`.
    path: str = ""  # The hooks' folder, or the agent's file. An editor's installer knows its own.
    own_table: bool = False  # The file had no table of servers before ours.


def entries() -> list[Entry]:
    try:
        with open(_file(), "rb") as stream:
            stored = json.load(stream)
        if stored["version"] > _VERSION:
            raise WhereatError("newer_version", f"A newer whereat wrote {_file()}.", "Upgrade whereat.")
        return [Entry(**each) for each in stored["entries"]]
    except FileNotFoundError:
        return []
    except (ValueError, LookupError, TypeError) as error:
        raise WhereatError(
            "damaged",
            f"{_file()} is damaged: {error}.",
            "Mend it, or delete it and use `hooks uninstall` and `setup --remove` where you installed.",
        ) from error


def find(kind: str, path: str = "") -> Entry | None:
    return next((each for each in entries() if (each.kind, each.path) == (kind, path)), None)


def add(entry: Entry) -> None:
    with _editing() as current:
        current.setdefault((entry.kind, entry.path), entry)


def discard(entry: Entry) -> None:
    with _editing() as current:
        current.pop((entry.kind, entry.path), None)


@contextlib.contextmanager
def _editing() -> Iterator[dict[tuple[str, str], Entry]]:
    places.make_private(places.data_folder())
    with open(_file() + ".lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield (current := {(each.kind, each.path): each for each in entries()})
        stored = {"version": _VERSION, "entries": [each._asdict() for each in current.values()]}
        replace_file(_file(), json.dumps(stored, indent=2).encode() + b"\n")


def _file() -> str:
    return os.path.join(places.data_folder(), "installed.json")
