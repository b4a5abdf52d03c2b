"""`repositories`, the one method that the gateway has and the socket has not."""

from typing import TypedDict

from whereat.protocol.methods import Method
from whereat.protocol.requests.base import NoParameters


class BranchProgress(TypedDict):
    name: str
    commit: str
    state: str
    files: int | None
    pending: int


class SyncProgress(TypedDict):
    state: str
    fetched_at: float | None
    error: str | None
    branches: list[BranchProgress]


class ListedRepository(SyncProgress):
    name: str
    public: bool


class RepositoriesAnswer(TypedDict):
    results: list[ListedRepository]


REPOSITORIES: Method[NoParameters, RepositoriesAnswer] = Method("repositories")
