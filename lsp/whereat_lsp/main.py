"""Runs the language server on stdio, until the editor says so or goes away."""

import logging
import sys
from typing import cast

from whereat_lsp.features import hierarchy, lifecycle, navigation, passthrough, rename, symbols
from whereat_lsp.phases import Phases, exit_with
from whereat_lsp.session import Session


def run(editor: int | None = None) -> int:
    """Returns the exit status. `editor` is the id of the process that the server must not outlive."""
    exit_with(editor)
    # pygls logs a traceback for every error that it has already sent to the editor.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    session = Session()
    for module in (lifecycle, symbols, navigation, hierarchy, rename, passthrough):
        for method, handler in module.HANDLERS.items():
            session.feature(method)(handler)
    # pygls closes the stream that it is given, and our caller still has use for sys.stdout.
    with open(sys.stdout.fileno(), "wb", closefd=False) as output:
        session.start_io(stdout=output)
    return cast(Phases, session.protocol).exit_status
