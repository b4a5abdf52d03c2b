"""Finds the programs that the scripts `install-*` install, and gives them a home of their own."""

import os
import shutil
from pathlib import Path

import pytest


def missing(what):
    """Skip the test, except in CI, which must run them all."""
    stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    stop(f"{what} is not installed: see scripts/install-editors and scripts/install-git-tools")


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or missing(names[0])


def user_environment(daemon, home):
    """A new user's, who shares our downloads."""
    home.mkdir(exist_ok=True)
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    shared = {
        "HF_HOME": str(cache / "huggingface"),
        "npm_config_cache": str(Path.home() / ".npm"),
        "npm_config_userconfig": str(Path.home() / ".npmrc"),
    }
    inherited = {k: v for k, v in daemon.env.items() if not k.startswith(("XDG_", "NVIM", "VSCODE_"))}
    return shared | inherited | {"HOME": str(home)}
