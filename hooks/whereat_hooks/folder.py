"""Asks git where a repository's hooks are."""

import os
import subprocess
from pathlib import Path
from typing import NamedTuple

from whereat.protocol.errors import WhereatError


class HooksFolder(NamedTuple):
    path: Path
    # Outside the repository's own git folder, and so tracked, or used by other repositories.
    shared: bool


def find(start: str) -> HooksFolder:
    """The folder whose hooks git runs for the repository at `start`."""
    hooks, git_folder = _ask(start, "--git-path", "hooks"), _ask(start, "--git-common-dir")
    # Husky runs the hooks of `.husky` from `.husky/_`, which it writes anew at each install.
    if hooks.parts[-2:] == (".husky", "_"):
        hooks = hooks.parent
    return HooksFolder(hooks, shared=not hooks.is_relative_to(git_folder))


def _ask(start: str, *question: str) -> Path:
    done = subprocess.run(
        ["git", "-c", "safe.bareRepository=all", "rev-parse", *question], cwd=start, capture_output=True
    )
    if done.returncode:
        raise WhereatError(
            "not_found",
            f"Git finds no repository at {start}: {os.fsdecode(done.stderr).strip()}",
            "Run this inside a git repository, or name one with -C.",
        )
    return Path(start, os.fsdecode(done.stdout.removesuffix(b"\n"))).resolve()
