"""Sends a command's requests to the daemon."""

from __future__ import annotations

import sys

from whereat.cli import options, output
from whereat.protocol import client, places
from whereat.protocol.errors import WhereatError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from typing import Any

_connection: client.Client | None = None


def daemon() -> client.Client:
    """The command's one connection. The daemon is started if it is not running."""
    global _connection
    if _connection is None:
        _connection = client.connect()
        note_variables(_connection)
    return _connection


def note_variables(connection: client.Client) -> None:
    ours, theirs = places.variable_digests(), connection.hello["variables"]
    if differing := sorted(name for name in ours | theirs if ours.get(name) != theirs.get(name)):
        output.note(
            f"The daemon was started with another {', '.join(differing)}. "
            "To use this shell's, run `whereat daemon stop` and try again."
        )


def call(method: str, **params: object) -> Any:
    """Send one request, without the parameters that are None."""
    try:
        return daemon().call(method, {name: value for name, value in params.items() if value is not None})
    except OverflowError as error:
        raise WhereatError("bad_request", "A number is too large.", "Give a smaller one.") from error


def about_code(args: Namespace, method: str, **own: object) -> Any:
    """Ask about the current folder with the shared options, showing progress while the daemon indexes."""
    params = options.parameters(args) | own
    if not params.get("root") or not sys.stderr.isatty():
        return call(method, **params)
    from whereat.cli.progress import Progress

    with Progress(with_vectors=params.get("wait") == "all") as progress:
        daemon().on_notification = progress.update
        call("subscribe", root=params["root"], branch=params["branch"])
        return call(method, **params)
