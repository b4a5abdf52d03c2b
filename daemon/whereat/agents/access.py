"""What a host of the tools provides: the socket's methods, and the repositories in one caller's reach."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol, TypeVar

from whereat.protocol.methods import Method

AnswerT = TypeVar("AnswerT")


class Repository(NamedTuple):
    name: str  # What the agent is shown as the root, and may pass as `repository`.
    root: str  # The `root` to send with a method. The agent never sees it.
    branch: str | None = None  # The revision to read where the agent names none; None is the working tree.
    about: str = ""  # A few words for the list of repositories.


class Access(Protocol):
    """Lives for one call of a tool. Its methods block, are called from threads, and raise `WhereatError`."""

    def call(self, method: Method[object, AnswerT], params: Mapping[str, object]) -> AnswerT:
        """The answer of one of the socket's methods."""

    def resolve(self, name: str | None) -> Repository:
        """The repository that a name without its `:branch` stands for, or the default one.

        Raises `not_found` for all that is out of the caller's reach.
        """

    def repositories(self) -> list[Repository]:
        """All that is on offer."""

    def close(self) -> None:
        """The tool's call is over or was cancelled: stop any request that is still running."""
