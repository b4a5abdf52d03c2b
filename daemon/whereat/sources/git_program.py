"""Runs `git` so that it takes no lock, downloads nothing and runs nothing that a repository configures."""

import os
import subprocess

from whereat.protocol.errors import WhereatError

_KEPT_VARIABLES = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM")
_VARIABLES = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
_OPTIONS = ("--no-optional-locks", "--no-replace-objects", "-c", "core.fsmonitor=false")


def git(folder: str, *arguments: str, stdin: bytes = b"", ok: tuple[int, ...] = (0,)) -> bytes:
    """What git prints. An exit status that is not `ok` is an error."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k in _KEPT_VARIABLES}
    try:
        done = subprocess.run(
            ["git", "-C", folder, *_OPTIONS, *arguments],
            input=stdin,
            capture_output=True,
            env=kept | _VARIABLES,
        )
    except FileNotFoundError as error:
        raise WhereatError(
            "unavailable", "The daemon cannot find git.", "Install git, and run `whereat daemon stop`."
        ) from error
    if done.returncode not in ok:
        said = " ".join(done.stderr.decode(errors="replace").split())
        raise WhereatError(
            "git_failed", f"git failed in {folder}: {said}", "See that `git status` works there."
        )
    return done.stdout


def git_line(folder: str, *arguments: str) -> str:
    """The one line that git prints, or empty where it finds nothing."""
    return os.fsdecode(git(folder, *arguments, ok=(0, 1, 128))).removesuffix("\n")


def fields(output: bytes) -> list[str]:
    """The entries of `-z` output."""
    return os.fsdecode(output).split("\0")[:-1]
