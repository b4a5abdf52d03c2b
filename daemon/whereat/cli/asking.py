"""Sends a command's requests to the daemon."""

from __future__ import annotations

import sys

from whereat.cli import flags, options, output
from whereat.protocol import client, libraries, methods, places
from whereat.protocol.errors import WhereatError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from typing import TypeVar

    AnswerT = TypeVar("AnswerT")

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


def call(method: methods.Method[object, AnswerT], **params: object) -> AnswerT:
    """Send one request, without the parameters that are None."""
    try:
        return daemon().call(method, {name: value for name, value in params.items() if value is not None})
    except OverflowError as error:
        raise WhereatError("bad_request", "A number is too large.", "Give a smaller one.") from error


def about_code(args: Namespace, method: methods.Method[object, AnswerT], **own: object) -> AnswerT:
    """Ask about the current folder with the method's flags, showing progress while the daemon indexes."""
    params = flags.given(args, method)
    if not (params.get("in") or params.get("everywhere")):
        params["root"] = options.current_folder()
    params |= libraries.turned_on(method) | own
    if not params.get("root") or not sys.stderr.isatty():
        return call(method, **params)
    from whereat.cli.progress import Progress

    with Progress(with_vectors=params.get("wait") == "all") as progress:
        daemon().on_notification = progress.update
        call(methods.SUBSCRIBE, root=params["root"], branch=params["branch"])
        return call(method, **params)
