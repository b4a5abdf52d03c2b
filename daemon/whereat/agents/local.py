"""The tools' access to the user's daemon, held to the client's roots and what the user has registered."""

import contextlib
import functools
import os
import socket
from collections.abc import Mapping, Sequence
from typing import Any

from whereat.agents.access import Repository
from whereat.protocol import client
from whereat.protocol.errors import WhereatError


class LocalAccess:
    def __init__(self, roots: Sequence[str]) -> None:
        self._roots = [os.path.realpath(root) for root in roots]
        self._open: set[client.Client] = set()
        self._closed = False

    def call(self, method: str, params: Mapping[str, object]) -> Any:
        # A connection costs little, and one for each request outlives a restart of the daemon.
        with client.connect() as connection:
            self._open.add(connection)
            try:
                if self._closed:
                    raise WhereatError("cancelled", "The call was cancelled.")
                return connection.call(method, params)
            finally:
                self._open.discard(connection)

    def close(self) -> None:
        self._closed = True
        for connection in self._open.copy():
            with contextlib.suppress(OSError):
                connection.socket.shutdown(socket.SHUT_RDWR)

    def resolve(self, name: str | None) -> Repository:
        if name is None:
            return self._default()
        offered = self.repositories()
        if named := [each for each in offered if each.name == name]:
            return named[0]
        if "\0" not in name:
            path = os.path.realpath(os.path.join(self._roots[0], os.path.expanduser(name)))
            inside = [each for each in offered if _holds(each.root, path)]
            if (top := _worktree_top(path)) and any(_holds(root, top) for root in self._roots):
                return Repository(top, top)
            if inside and os.path.exists(path):
                return max(inside, key=lambda each: len(each.root))
        if (
            len(by_folder := {each.root: each for each in offered if os.path.basename(each.root) == name})
            == 1
        ):
            return by_folder.popitem()[1]
        raise self._out_of_reach(f"`{name}` is not a repository that this session can reach.")

    def repositories(self) -> list[Repository]:
        return self._offered

    @functools.cached_property
    def _offered(self) -> list[Repository]:
        tops = [top for top in map(_worktree_top, self._roots) if top]
        found = {top: Repository(top, top, about="a root of this session") for top in tops}
        for top in tops:
            for each in self.call("branches", {"root": top})["worktrees"]:
                path, about = each["path"], f"linked worktree on {each['branch'] or 'no branch'}"
                found.setdefault(path, Repository(path, path, about=about))
        for each in self.call("registered", {})["results"]:
            about = f"{'collection' if each['collection'] else 'repository'} at {each['root']}"
            found[each["name"]] = Repository(each["name"], each["root"], about=about)
        return list(found.values())

    def _default(self) -> Repository:
        for root in self._roots:
            if top := _worktree_top(root):
                return Repository(top, top)
        for each in self.repositories():
            if any(_holds(each.root, root) for root in self._roots):
                return each
        raise self._out_of_reach(f"{self._roots[0]} is in no git repository, so `repository` must name one.")

    def _out_of_reach(self, message: str) -> WhereatError:
        names = ", ".join(each.name for each in self.repositories()) or "none"
        return WhereatError(
            "not_found", message, f"On offer: {names}. The user adds others with `whereat repo add`."
        )


def _holds(folder: str, path: str) -> bool:
    return os.path.commonpath([folder, path]) == folder


def _worktree_top(path: str) -> str | None:
    if not os.path.exists(path):
        return None
    while not os.path.exists(os.path.join(path, ".git")):
        if path == "/":
            return None
        path = os.path.dirname(path)
    return path
