"""Which of a process's variables the daemon, and the git that it runs, are given."""

import os

_GIT_SETTINGS = (
    "GIT_CONFIG_GLOBAL",
    "GIT_CONFIG_SYSTEM",
    "GIT_CONFIG_NOSYSTEM",
    "GIT_CONFIG_COUNT",
    "GIT_CONFIG_KEY_",
    "GIT_CONFIG_VALUE_",
)


def without_git_locations() -> dict[str, str]:
    """Hooks inherit GIT_DIR and its kin, which would point every repository's git at one of them."""
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(_GIT_SETTINGS)
    }
