"""How another program can run this installation of whereat, whatever its PATH."""

import sys


def command() -> list[str]:
    # -P: a repository's own `whereat.py` in the current folder must not be imported.
    return [sys.executable, "-P", "-m", "whereat"]
