"""Makes what was typed fit to send: a query's words, a path, and the current folder."""

from __future__ import annotations

import os

from whereat.protocol.errors import WhereatError

# The greatest `limit`. The protocol's own constant would cost the import of dataclasses.
ALL_RESULTS = 100_000


def query(words: list[str]) -> str:
    """The words as one text. `-` alone stands for stdin."""
    if words != ["-"]:
        return " ".join(words)
    from whereat.cli.stdin import read_query

    return read_query()


def current_folder() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError as error:
        raise WhereatError(
            "not_found", "The current folder no longer exists.", "Change to another."
        ) from error


def absolute(path: str) -> str:
    """A path as it was typed, in the form that the daemon knows: with no link in its folders."""
    folder, name = os.path.split(os.path.abspath(path))
    return os.path.join(os.path.realpath(folder), name)


def file(typed: str, library: str | None) -> str:
    """As `absolute`. In a library a path starts at its root, unless it starts with a dot or a slash."""
    return typed if library and not typed.startswith(".") else absolute(typed)


def target(typed: str) -> str:
    """A name as it is, and `PATH`, `PATH:NAME` or `PATH:LINE[:COLUMN]` with the path made absolute."""
    import re

    path = typed if os.path.lexists(typed) else re.sub(r":[^/]+$", "", typed)
    return absolute(path) + typed.removeprefix(path) if "/" in path or os.path.lexists(path) else typed
