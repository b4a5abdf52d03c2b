"""A worker's process: runs the jobs that come over its socket, until the daemon closes it."""

import contextlib
import gc
import logging
import os
import signal
import sys
import traceback
from multiprocessing.connection import Connection

import apsw

from whereat.protocol import installation
from whereat.protocol.errors import WhereatError


def serve(connection: Connection) -> None:
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            function, arguments = connection.recv()
            reply: tuple[Exception | None, object]
            try:
                reply = None, function(*arguments)
            except (WhereatError, apsw.Error) as error:
                reply = error, None
            except (ImportError, FileNotFoundError) as error:
                # No fault of the job's file, which must not be stored as one that cannot be parsed.
                reply = installation.broken(error), None
            except Exception:  # noqa: BLE001 - the daemon raises it
                reply = RuntimeError(traceback.format_exc()), None
            connection.send(reply)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Libraries' warnings would pile up in a file that nothing rotates.
    logging.disable()
    os.nice(int(sys.argv[2]))
    # Jobs make many small objects and few cycles.
    gc.set_threshold(100_000)
    serve(Connection(int(sys.argv[1])))
