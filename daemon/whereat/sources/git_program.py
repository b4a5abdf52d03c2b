"""Runs `git` so that it takes no lock, downloads nothing and runs nothing that a repository configures."""

import os
import subprocess

from whereat.protocol.environment import without_git_locations
from whereat.protocol.errors import WhereatError

_VARIABLES = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
_OPTIONS: tuple[str, ...] = ("--no-optional-locks", "--no-replace-objects", "-c", "core.fsmonitor=false")
# Git 3 refuses to find a bare repository, lest its settings run a program. `--git-dir` would also pass over
# the check of its owner.
_OPTIONS += ("-c", "safe.bareRepository=all")


def git(folder: str, *arguments: str, stdin: bytes = b"", ok: tuple[int, ...] = (0,)) -> bytes:
    """What git prints. An exit status that is not `ok` is an error."""
    try:
        done = subprocess.run(
            ["git", "-C", folder, *_OPTIONS, *arguments],
            input=stdin,
            capture_output=True,
            env=without_git_locations() | _VARIABLES,
        )
    except FileNotFoundError as error:
        raise WhereatError(
            "unavailable", "The daemon cannot find git.", "Install git, and run `whereat daemon stop`."
        ) from error
    if done.returncode not in ok:
        said = " ".join(done.stderr.decode(errors="replace").split())
        raise WhereatError(
            "git_failed",
            f"git failed in {folder}: {said}",
            "See that `git status` works there. If it does, run `whereat daemon stop`, "
            "so that the next one has this shell's variables.",
        )
    return done.stdout


def git_line(folder: str, *arguments: str) -> str:
    """The one line that git prints, or empty where it finds nothing."""
    return os.fsdecode(git(folder, *arguments, ok=(0, 1, 128))).removesuffix("\n")


def fields(output: bytes) -> list[str]:
    """The entries of `-z` output."""
    return os.fsdecode(output).split("\0")[:-1]
