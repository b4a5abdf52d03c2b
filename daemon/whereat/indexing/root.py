"""One root that clients ask about: gives fresh views of its working tree and of any revision."""

import itertools
import math
import threading
import time
from collections.abc import Callable

from whereat import settings
from whereat.indexing.branch import BranchIndex
from whereat.indexing.debounced_task import DebouncedTask
from whereat.indexing.index import Index
from whereat.indexing.repository import Repository
from whereat.indexing.worktree import WorktreeIndex
from whereat.logs import tolerating
from whereat.protocol.errors import WhereatError
from whereat.sources.git import Git, Revision
from whereat.sources.rules import Rules
from whereat.sources.tree import Tree
from whereat.store.coverage import pending_vectors
from whereat.store.view import About, View

_CHECK_SECONDS = 0.1
_CHECKS_FOR_QUIET = 30
_RESTLESS = 3


class Root:
    """A worktree, a collection (which may have no `git`) or a bare repository (with no working tree)."""

    def __init__(
        self, path: str, git: Git | None, repository: Repository, identity: tuple[object, ...]
    ) -> None:
        self.path, self.git, self.repository, self.identity = path, git, repository, identity
        self.store = repository.store
        self.collection = False
        self.worktree: WorktreeIndex | None = None
        self.last_used = time.monotonic()
        self.users = 0
        self.closed = False
        self._lock = threading.RLock()
        self._rules: Rules | None = None
        self._followed_head: Revision | None = None
        self._finishing = DebouncedTask("finish", self._finish)

    def view(
        self,
        branch: str | None,
        deadline: float,
        check: Callable[[], None] = lambda: None,
        takes_drafts: bool = False,
    ) -> tuple[Index, View]:
        """A view of all that was done before this call, as far as it is analysed by the deadline."""
        self.repository.text.resume()
        with self.repository.text.awaited(takes_drafts):
            index, view = self._analysed_view(branch, deadline, check)
            return index, view if takes_drafts else self._without_drafts(view, deadline, check)

    def _without_drafts(self, view: View, deadline: float, check: Callable[[], None]) -> View:
        """Those that are not complete by the deadline count as pending."""
        completer, changed = self.repository.text.completer, self.repository.changed
        while drafts := view.drafts():
            completer.wake()
            if (left := deadline - time.monotonic()) <= 0:
                return view.without(drafts, view.about.pending_files + len(drafts))
            with changed:
                changed.wait(min(left, _CHECK_SECONDS))
            check()
            self._check_open()
            if completer.failure:
                raise completer.failure
        return view

    def _analysed_view(
        self, branch: str | None, deadline: float, check: Callable[[], None]
    ) -> tuple[Index, View]:
        if branch is None and not (self.git and self.git.bare):
            return self._worktree_view(deadline, check)
        if not self.git:
            raise WhereatError("unknown_branch", f"{self.path} is a plain folder.", "Leave out `branch`.")
        index = self.repository.branch(
            self.git.resolve("HEAD" if branch is None else branch), self.git, self.rules()
        )
        self._wait_for(index, deadline, check)
        return index, self._branch_view(index, branch)

    def trusted_view(self) -> tuple[WorktreeIndex, View] | None:
        """The working tree as it was last seen, if the watcher, git and the settings tell of no change."""
        index = self.worktree
        if not (index and index.tree.rules is self.rules() and index.tree.seems_unchanged()):
            return None
        view = index.view()
        is_settled = not (index.closed or view.about.pending_files) and self.head() == self._followed_head
        return (index, view) if is_settled else None

    def wait_for_all(self, branch: str | None, deadline: float, check: Callable[[], None]) -> None:
        """Fill in the vectors with every core, and the trigrams. With no model to be had, raise why."""
        repository, keeper = self.repository, self.repository.engines.model
        index = self.view(branch, deadline, check)[0]
        keeper.retry()
        with repository.vectors.hurried():
            while time.monotonic() < deadline:
                check()
                self._check_open()
                index = self.view(branch, deadline, check)[0] if index.closed else index
                seen, view, why_not = repository.changed.count, index.view(), keeper.why_not()
                if why_not and not keeper.fetching:
                    raise why_not
                if failure := repository.text.failure or repository.vectors.failure:
                    raise failure
                if why_not or view.about.pending_files or pending_vectors(view):
                    if not repository.vectors.busy:
                        repository.vectors.wake()
                    repository.changed.wait_past(seen, _CHECK_SECONDS)
                elif not self.store.tidy():
                    return

    def rules(self) -> Rules:
        loaded = settings.load(self.path)
        with self._lock:
            if not self._rules or self._rules.settings != loaded or self._rules.has_new_readers():
                self._rules = Rules(loaded)
            return self._rules

    def head(self) -> Revision:
        return self.git.head() if self.git else Revision(None, None)

    def follow_head(self) -> None:
        """Bring the checked-out branch's index to its tip."""
        head = self.head()
        if self.git and head.ref and head.commit:
            self._branch_view(self.repository.branch(head, self.git, self.rules()), None)

    def close(self) -> None:
        with self._lock:
            self.closed = True
            self._finishing.stop()
            if self.worktree:
                self.repository.close_worktree(self.worktree)
            if self.git:
                self.git.release()

    def _worktree_view(self, deadline: float, check: Callable[[], None]) -> tuple[Index, View]:
        index = self._look()
        while True:
            if not index.read_changes(deadline, check):
                self._finishing.ask()
            settled = self._wait_for(index, deadline, check)
            view = index.view_once_read(deadline, check)
            # Settings that changed in the meantime have made another index.
            if index.closed:
                index = self._look()
            elif not (settled and view.about.pending_files) or time.monotonic() >= deadline:
                return index, view

    def _look(self, asked: bool = True) -> WorktreeIndex:
        """Note what has changed. Under the lock, so that a slower look cannot bring an older HEAD back."""
        with self._lock:
            index, head = self._open_worktree(), self.head()
            index.describe(self._about(head.branch, head.commit, index))
        index.notice_changes(asked)
        if head != self._followed_head:
            self._followed_head = head
            self._finishing.ask()
        return index

    def _branch_view(self, index: BranchIndex, asked: str | None) -> View:
        with index.syncing:
            index.describe(self._about(index.revision.branch or asked, index.revision.commit, None))
            return index.view()

    def _about(self, branch: str | None, commit: str | None, worktree: WorktreeIndex | None) -> About:
        return About(
            root=self.path,
            branch=branch,
            commit=commit,
            working_tree=worktree is not None,
            collection=self.collection,
            ignores_case=bool(worktree and worktree.tree.ignores_case),
            recipe=self.repository.engines.model.recipe(),
            vector_budget=self._rules.settings.vector_budget if self._rules else 0,
            edge_budget=self._rules.settings.edge_budget if self._rules else 0,
            modified=worktree.modified if worktree else lambda path: None,
        )

    def _open_worktree(self) -> WorktreeIndex:
        with self._lock:
            self._check_open()
            rules = self.rules()
            if not self.worktree or self.worktree.tree.rules is not rules:
                if self.worktree:
                    self.repository.close_worktree(self.worktree)
                    self.worktree = None
                tree = Tree(self.path, self.git, rules, self._catch_up)
                try:
                    self.worktree = self.repository.open_worktree(tree)
                except BaseException:
                    tree.watcher.close()
                    raise
            return self.worktree

    def _check_open(self) -> None:
        if self.closed:
            raise WhereatError("unloaded", f"{self.path} was unloaded during the request.", "Try again.")

    def _wait_for(self, index: Index, deadline: float, check: Callable[[], None]) -> bool:
        """False if files are left waiting: at the deadline, or since they never rest, as a log does."""
        with self.repository.changed:
            before = index.overtaken.copy()
            while index.waiting and not index.closed:
                self._check_open()
                if self.repository.text.failure:
                    raise self.repository.text.failure
                paths = itertools.chain.from_iterable(index.waiting.values())
                restless = all(index.overtaken[path] >= before[path] + _RESTLESS for path in paths)
                if restless or (left := deadline - time.monotonic()) <= 0:
                    return False
                self.repository.changed.wait(min(left, _CHECK_SECONDS))
                check()
        return True

    def _catch_up(self) -> None:
        """Start the work that the next request would."""
        self._look(asked=False).read_changes(math.inf)

    def _finish(self) -> None:
        """Do what a request had no time for, then bring the branch's index and its history to HEAD."""
        # A request meets the same error, and has somebody to tell.
        with tolerating(Exception):
            self._let_requests_answer()
            index = self._open_worktree()
            index.read_changes(math.inf)
            self._wait_for(index, math.inf, lambda: None)
            self._let_requests_answer()
            self.follow_head()
            if self.git and (commit := self.head().commit):
                self.repository.history.follow(self.git, commit)

    def _let_requests_answer(self) -> None:
        """Such as the one that saw HEAD move, with which this thread would share the interpreter."""
        for _ in range(_CHECKS_FOR_QUIET):
            if self.repository.closed.wait(_CHECK_SECONDS) or not self.users:
                break
