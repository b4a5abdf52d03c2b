"""What the handlers of history share: one request's hold on the store, and the steps that wait for it."""

import contextlib
import functools
import logging
import math
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from whereat.history import hits, tags
from whereat.history.companions import companions
from whereat.history.past import IN_VIEW, Past
from whereat.protocol.errors import WhereatError
from whereat.protocol.reasons import Reason
from whereat.protocol.requests.base import ViewRequest
from whereat.protocol.requests.graph import Companion
from whereat.protocol.results import CommitFields
from whereat.protocol.submodules import submodule_of
from whereat.server.call import Call
from whereat.sources import commits
from whereat.sources.commits import ChangedFile, Commit
from whereat.sources.git import Git
from whereat.store.arrays import Mask
from whereat.store.history import HistoryStore, Tier
from whereat.store.view import View

T = TypeVar("T")

# The longest that `impact` and `diff` wait for new commits to be read.
_ASIDE_SECONDS = 2

log = logging.getLogger(__name__)


class History:
    def __init__(
        self, call: Call, request: ViewRequest, git: Git, store: HistoryStore, pool: ThreadPoolExecutor
    ) -> None:
        self.call, self.request, self.git, self.store = call, request, git, store
        self.root = call.repository(request)
        self.tiers = self.root.repository.history
        self.deadline = call.deadline(request)
        # The first time, this reads the whole graph, which another core can do meanwhile.
        self._tags = pool.submit(lambda: tags.first_tags(store, commits.tags(git.root), self.tiers.numbers))

    @contextlib.contextmanager
    def past(self, view: View) -> Iterator[Past]:
        run = functools.partial(self.call.workers.run, check=self.call.check)
        past = Past(self.git, self.root.rules(), self.store, view, run, self.call.check)
        try:
            yield past
        finally:
            past.release()

    def read(self, tip: str) -> Mask:
        """A commit's ancestors, once their words are read or the deadline has come."""
        ancestors = self.tiers.ancestors(self.store, tip)
        self.tiers.read(self.store, ancestors)
        self.wait("words", ancestors)
        return ancestors

    def wait(self, tier: Tier, among: Mask, seconds: float = math.inf) -> None:
        self.tiers.wait(tier, among, min(self.deadline, time.monotonic() + seconds), self.call.check)

    def unread(self, tier: Tier, among: Mask) -> Mask:
        return among & ~self.store.done(tier, len(among))

    def described(self, ids: Iterable[str]) -> dict[str, Commit]:
        return commits.described(self.git.root, dict.fromkeys(ids))

    def fields(self, described: Mapping[str, Commit]) -> dict[str, CommitFields]:
        first_tags = self._tags.result()
        tag_of = first_tags.of(self.store, described) if first_tags else {}
        return {id: hits.commit_fields(commit, tag_of.get(id)) for id, commit in described.items()}

    def edits(self, view: View) -> list[ChangedFile]:
        """The files in which a view may differ from its commit."""
        if not (view.about.working_tree and view.about.commit):
            return []
        tree = {
            path: blob for path, blob in self.git.tree(view.about.commit).items() if isinstance(blob, bytes)
        }
        keys = self.call.indexed(self.request).index.keys
        changes = []
        for path in sorted({*tree, *view.paths.names}):
            if submodule_of(path, view.about.submodules):
                continue
            if view.file(path) is not None:
                if not (key := keys.get(path)) or key.blob != tree.get(path):
                    changes.append(ChangedFile(path, tree.get(path), IN_VIEW))
            elif path in tree and view.about.why_absent(path) in (None, Reason.MISSING):
                changes.append(ChangedFile(path, tree[path], None))
        return changes


def with_history(call: Call, request: ViewRequest, work: Callable[[History], T]) -> T:
    root = call.repository(request)
    if not (git := root.git):
        raise WhereatError(
            "bad_request", f"{root.path} is a plain folder, with no history.", "Ask in a git repository."
        )

    def attempt(store: HistoryStore) -> T:
        with ThreadPoolExecutor(1, "tags") as pool:
            return work(History(call, request, git, store, pool))

    return root.repository.history.using(git, attempt)


def usually_changed(
    call: Call,
    request: ViewRequest,
    view: View,
    commit: str | None,
    paths: Sequence[str],
    but: Collection[str] = (),
) -> list[Companion] | None:
    """The files of the view that mostly change with some. None until the commit's history has been read."""
    root = call.repository(request)
    git, tiers = root.git, root.repository.history

    def read(store: HistoryStore) -> list[Companion] | None:
        assert commit
        tiers.want(store, "words", ancestors := tiers.ancestors(store, commit))
        tiers.wait(
            "words", ancestors, min(call.deadline(request), time.monotonic() + _ASIDE_SECONDS), call.check
        )
        if (ancestors & ~store.done("words", len(ancestors))).any():
            return None
        unlisted = {*paths, *but}
        return companions(
            store, ancestors, paths, lambda path: path not in unlisted and view.file(path) is not None
        )

    try:
        return tiers.using(git, read) if git and commit and tiers.exists else None
    except WhereatError as error:
        # It is an aside, which must not cost the answer.
        call.check()
        log.warning("cannot read the history of %s: %s", root.path, error)
        return None
