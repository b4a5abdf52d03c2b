"""The tools' access to the user's daemon, held to the client's roots and what the user has registered."""

import contextlib
import functools
import os
from collections.abc import Mapping, Sequence

from whereat.agents.access import AnswerT, Repository
from whereat.protocol import client, libraries, methods
from whereat.protocol.errors import WhereatError
from whereat.protocol.methods import Method
from whereat.protocol.worktrees import real_path, top_of


class LocalAccess:
    def __init__(self, roots: Sequence[str]) -> None:
        self._roots = [real_path(root) for root in roots]
        self._open: set[client.Client] = set()
        self._closed = False

    def call(self, method: Method[object, AnswerT], params: Mapping[str, object]) -> AnswerT:
        # A connection costs little, and one for each request outlives a restart of the daemon.
        with client.connect() as connection:
            self._open.add(connection)
            try:
                if self._closed:
                    raise WhereatError("cancelled", "The call was cancelled.")
                return connection.call(method, {**libraries.turned_on(method), **params})
            finally:
                self._open.discard(connection)

    def close(self) -> None:
        self._closed = True
        for connection in self._open.copy():
            with contextlib.suppress(OSError):
                connection.interrupt()

    def resolve(self, name: str | None) -> Repository:
        if name is None:
            return self._default()
        if registered := self._registered.get(name):
            return registered
        if "\0" not in name and (around := self._holding(name)):
            return around
        by_folder = [each for each in self.repositories() if os.path.basename(each.root) == name]
        if len(by_folder) == 1:
            return by_folder[0]
        raise self._out_of_reach(f"`{name}` is not a repository that this session can reach.")

    def repositories(self) -> list[Repository]:
        return self._offered

    def _holding(self, spelled: str) -> Repository | None:
        """The innermost root in reach around a path. A root of the client's may hold several repositories."""
        path = real_path(os.path.join(self._roots[0], os.path.expanduser(spelled)))
        tops = [each.root for each in self.repositories() if _holds(each.root, path) and os.path.exists(path)]
        if (top := _worktree_top(path)) and any(_holds(root, top) for root in self._roots):
            tops.append(top)
        return Repository(top := max(tops, key=len), top) if tops else None

    @functools.cached_property
    def _offered(self) -> list[Repository]:
        tops = [top for top in map(_worktree_top, self._roots) if top]
        by_root = {top: Repository(top, top, about="a root of this session") for top in tops}
        for top in tops:
            # A root that the daemon refuses, such as the home folder, must not hide the others.
            with contextlib.suppress(WhereatError):
                for each in self.call(methods.BRANCHES, {"root": top})["worktrees"]:
                    path, about = each["path"], f"linked worktree on {each['branch'] or 'no branch'}"
                    by_root.setdefault(path, Repository(path, path, about=about))
        return list((by_root | {each.root: each for each in self._registered.values()}).values())

    @functools.cached_property
    def _registered(self) -> dict[str, Repository]:
        by_name = {}
        for each in self.call(methods.REGISTERED, {})["results"]:
            about = f"{'collection' if each['collection'] else 'repository'} named {each['name']}"
            by_name[each["name"]] = Repository(each["root"], each["root"], about=about)
        return by_name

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
    return top_of(path) if os.path.exists(path) else None
