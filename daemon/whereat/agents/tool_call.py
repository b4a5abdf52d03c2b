"""One call of a tool: which repository and revision it is about, and which page it wants."""

import contextlib
import os
import time
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar, cast

from whereat.agents.access import Access, AnswerT, Repository
from whereat.agents.replies import Item, Page, ToolAnswer
from whereat.protocol import gaps, libraries, methods
from whereat.protocol.errors import WhereatError
from whereat.protocol.methods import Method
from whereat.protocol.requests.base import MAX_LIMIT
from whereat.protocol.results import Answer, Hit, HitT, Origin

# Well inside every client's time-out. Past it, the answer is about the files indexed so far, and says so.
_WAIT_SECONDS = 5
_FEWEST_TOKENS_PER_HIT = 4
# A search may turn up a secret that nobody asked for. Reading and grep stay exact.
_MASKED = (methods.SEARCH, methods.SYMBOLS, methods.AST)

OriginT = TypeVar("OriginT", bound=Origin)


class ToolCall:
    """Sends a tool's requests, which share one deadline, and remembers what the first was about."""

    def __init__(
        self,
        access: Access,
        repository: str | None,
        revision: str | None,
        paths: Sequence[str],
        page: Page,
        notes: list[str],
        library: str | None = None,
    ) -> None:
        self.library = library or None
        self.access = access
        around = None if repository else _around(access, paths)
        self.repository, branch = (around, None) if around else _resolve(access, repository)
        self.branch = revision or branch
        self.offset = page.offset
        self.max_tokens = page.max_tokens
        self.notes = notes  # About how the call was taken. They open its reply, or end its error.
        self._origin: Origin | None = None
        self._deadline = time.monotonic() + _WAIT_SECONDS

    @property
    def page_limit(self) -> int:
        """A `limit` that is sure to fill the page."""
        return self.max_tokens // _FEWEST_TOKENS_PER_HIT

    @property
    def limit_from_start(self) -> int:
        """The same with no `offset`, for a reply that is made of several lists."""
        return min(self.offset + self.page_limit, MAX_LIMIT)

    @property
    def origin(self) -> Origin:
        """What the first answer was about, with the repository's name as its root."""
        assert self._origin, "the tool has asked nothing"
        return self._origin

    def ask(self, method: Method[object, OriginT], **params: object) -> OriginT:
        """Call a method about the repository. The reply's heading comes from the first answer."""
        answer = self.ask_without_heading(method, **params)
        self.notes += [note for note in gaps.of_any(answer) if note not in self.notes]
        self._origin = self._origin or Origin(
            root=self.repository.name,
            branch=answer["branch"],
            commit=answer["commit"],
            pending=answer["pending"],
        )
        return answer

    def ask_page(self, method: Method[object, OriginT], **params: object) -> OriginT:
        """As `ask`, for the page of hits that the agent wants."""
        return self.ask(method, **{"offset": self.offset, "limit": self.page_limit} | params)

    def items(self, answer: Answer[HitT], item: Callable[[HitT], Item]) -> ToolAnswer:
        """The hits of an answer to `ask_page`, each as `item` shows it."""
        return ToolAnswer(list(map(item, answer["results"])), answer["truncated"], start=self.offset)

    def page(
        self, method: Method[object, Answer[HitT]], item: Callable[[HitT], Item], **params: object
    ) -> ToolAnswer:
        """`ask_page` and then `items`, for a tool that needs only the hits."""
        return self.items(self.ask_page(method, **params), item)

    def ask_without_heading(self, method: Method[object, AnswerT], **params: object) -> AnswerT:
        """Call a method about the revision, with no effect on the heading."""
        wait_ms = max(0, int(1000 * (self._deadline - time.monotonic())))
        return self.call(method, {"branch": self.branch, "wait_ms": wait_ms} | params)

    def call(self, method: Method[object, AnswerT], params: Mapping[str, object]) -> AnswerT:
        given = {name: value for name, value in params.items() if value is not None}
        given |= {"mask_secrets": True} if method in _MASKED else {}
        if self.library and method in libraries.READING_ONE:
            given["library"] = self.library
        answer = self.access.call(method, given | {"root": self.repository.root})
        for hit in cast("Answer[Hit]", answer)["results"] if method in libraries.READING_ONE else ():
            if "library" in hit:
                self._show_library(hit)
        return answer

    def _show_library(self, hit: Hit) -> None:
        """Say which version is read, and give the hit a path by which the other tools find it."""
        note = f"Library {libraries.title(hit['library'])}, as installed."
        if not self.library:
            path = f"{hit['root']}/{hit['path']}"
            hit["path"] = path.removeprefix(self.repository.root + "/")
            hit.pop("path_bytes", None)
        if note not in self.notes:
            self.notes.append(note)

    def heading(self) -> list[str]:
        """The lines that open a reply: what it is about, and how far it can be trusted."""
        origin, pending = self.origin, self.origin["pending"]
        commit = (origin["commit"] or "")[:8]
        where = (
            f"{origin['branch'] or self.branch}, commit {commit}"
            if self.branch
            else f"{origin['branch'] or commit or 'no branch'}, working tree"
        )
        waiting = ", ".join(f"{count} {tier}" for tier, count in pending.items() if count) or "none"
        lines = [f"root {origin['root']} | {where} | pending: {waiting}"]
        if pending["files"]:
            lines.append("Indexing is under way, so results may be missing. Call again shortly.")
        if self.branch and (worktree := self._edited_worktree()):
            lines.append(
                f'The working tree has edits beyond this commit. To see them, use repository="{worktree}".'
            )
        return lines

    def _edited_worktree(self) -> str | None:
        """The worktree in reach that has this revision checked out, if its files differ from the commit."""
        listing = self.call(methods.BRANCHES, {})
        names = {each.root: each.name for each in self.access.repositories() if each.branch is None}
        branch = self.origin["branch"]
        roots = [each["path"] for each in listing["worktrees"] if branch and each["branch"] == branch]
        if listing["commit"] == self.origin["commit"] and not roots:
            roots = [listing["root"]]
        for root in filter(names.__contains__, roots):
            params = {"root": root, "base": self.origin["commit"], "direct": True, "limit": 1, "depth": 0}
            # Git goes on listing a worktree whose folder is gone.
            with contextlib.suppress(WhereatError):
                if self.access.call(methods.DIFF, params)["files"]:
                    return names[root]
        return None


def _around(access: Access, paths: Sequence[str]) -> Repository | None:
    """The repository in reach that an absolute path is in, such as a linked worktree."""
    if not paths or not os.path.isabs(folder := paths[0]):
        return None
    while not os.path.isdir(folder):
        folder = os.path.dirname(folder)
    try:
        return access.resolve(folder)
    except WhereatError:
        return None


def _resolve(access: Access, spelled: str | None) -> tuple[Repository, str | None]:
    """Take `repository[:branch]` apart. A ref's name holds no colon, but a folder's may."""
    name, colon, branch = (spelled or "").rpartition(":")
    if colon:
        try:
            repository = access.resolve(name or None)
            return repository, branch or repository.branch
        except WhereatError as error:
            if error.code != "not_found":
                raise
    repository = access.resolve(spelled or None)
    return repository, repository.branch
