"""The daemon's process, as the first client starts it."""

import os
import subprocess
import sys

from whereat.protocol.errors import WhereatError


def _detach() -> None:
    """Start the daemon as a child that is then nobody's to reap, and wait until it listens or has failed.

    A fork would not do: on macOS, a process that has not called exec may crash in FSEvents.
    """
    heard, ready = os.pipe()
    subprocess.Popen([sys.executable, "-P", "-m", "whereat.server", "--ready", str(ready)], pass_fds=[ready])
    os.close(ready)
    os.read(heard, 1)
    os._exit(0)


if __name__ == "__main__":
    if "--detach" in sys.argv:
        _detach()
    from whereat.server.lifecycle import run

    try:
        run(ready=int(sys.argv[-1]) if "--ready" in sys.argv else None)
    except WhereatError as error:
        sys.exit(f"{error.message} {error.hint}")
