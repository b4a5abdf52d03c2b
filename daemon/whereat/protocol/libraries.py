"""How the clients on the user's own machine ask about libraries, and name them."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from whereat.protocol.results import InstalledLibrary

# The methods that take `libraries`, and those that take `library`.
_FOLLOWING = ("definition", "references", "search", "outline", "get", "packages")
READING_ONE = ("definition", "references", "search", "outline", "get", "symbols", "grep", "ast", "files")


def turned_on(method: str) -> dict[str, object]:
    """The parameters that let a method reach libraries, with the Python environment that is active here."""
    params: dict[str, object] = {"libraries": True} if method in _FOLLOWING else {}
    active = os.environ.get("VIRTUAL_ENV") or os.environ.get("CONDA_PREFIX") or ""
    if os.path.isabs(active) and (params or method in READING_ONE):
        params["python_environment"] = active
    return params


def title(library: InstalledLibrary) -> str:
    return f"{library['name']} {library['version']}".rstrip()
