"""The daemon's process, as the first client starts it."""

import sys

from whereat.protocol.errors import WhereatError
from whereat.server.lifecycle import run

if __name__ == "__main__":
    try:
        run(detach="--detach" in sys.argv)
    except WhereatError as error:
        sys.exit(f"{error.message} {error.hint}")
