"""Marks which parameters and answer fields may cross a gateway, whose callers are on other machines.

A field with neither mark stays behind as a `Local` one does. A test asks for a mark, so that somebody
decides.
"""

from typing import Annotated, TypeVar

T = TypeVar("T")

SHARED, LOCAL = "shared", "local"

# Tells of the repository's content or of the answer pool. Inside a list or a record, each field has its own
# mark.
Shared = Annotated[T, SHARED]
# Tells of the daemon's machine, or reaches beyond the repository that the caller may read.
Local = Annotated[T, LOCAL]
