"""The process that a hook leaves behind: once git has finished, it asks the daemon to index the worktree."""

import contextlib
import os
import socket
import sys
import time
from pathlib import Path

from whereat.protocol import client, methods, places

_HUNG_SECONDS = 20
_PAUSED_SECONDS = 3
_POLL_SECONDS = 0.05
# Git keeps one of these for as long as it is applying a series of commits.
_SERIES = ("rebase-merge", "rebase-apply", "sequencer")


def notify(claim: Path) -> None:
    socket.setdefaulttimeout(_HUNG_SECONDS)
    try:
        while _is_applying_commits(_git_folder()):
            time.sleep(_POLL_SECONDS)
        daemon = client.running() if os.path.exists(places.stop_marker()) else client.connect()
    finally:
        # Before the request, so that no event falls between this notifier and the next.
        claim.unlink(missing_ok=True)
    if daemon:
        with daemon:
            daemon.call(methods.INDEX, {"root": os.getcwd(), "wait": "none"})


def _git_folder() -> Path:
    dot_git = Path(".git")
    return (
        Path(os.fsdecode(dot_git.read_bytes()).removeprefix("gitdir:").strip())
        if dot_git.is_file()
        else dot_git
    )


def _is_applying_commits(git_folder: Path) -> bool:
    """Whether a series is under way, and has not stopped at a conflict or for an edit."""
    for name in _SERIES:
        with contextlib.suppress(FileNotFoundError):
            if abs(time.time() - (git_folder / name).stat().st_mtime) < _PAUSED_SECONDS:
                return True
    return False


if __name__ == "__main__":
    # Let go of git's terminal, and of any pipe or lock whose other end would wait for us.
    os.setsid()
    os.closerange(3, 256)
    notify(Path(sys.argv[1]))
