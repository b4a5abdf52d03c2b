"""Puts a page of hits into an answer, with where they come from and what is pending."""

import itertools
from collections.abc import Iterable, Sequence
from typing import cast

from whereat.protocol.exact_names import set_root, with_root
from whereat.protocol.requests.base import ViewRequest
from whereat.protocol.results import Answer, HitT, Origin, Pending
from whereat.store.coverage import pending_vectors_to_report
from whereat.store.view import View

MAX_ANSWER_CHARACTERS = 64 * 1024 * 1024


def origin(views: View | Sequence[View]) -> Origin:
    """An answer about several roots has no root, branch or commit of its own."""
    views = [views] if isinstance(views, View) else views
    pending = Pending(
        files=sum(view.about.pending_files for view in views),
        vectors=sum(map(pending_vectors_to_report, views)),
    )
    if len(views) > 1:
        return Origin(root=None, branch=None, commit=None, pending=pending)
    about = views[0].about
    where = {**with_root(about.root), "branch": about.branch, "commit": about.commit, "pending": pending}
    if about.library:
        where["library"] = {"name": about.library[0], "version": about.library[1]}
    return cast(Origin, where)


def with_library(hits: list[HitT], about: Origin) -> list[HitT]:
    """The hits of a library's own view look like those that a question about the repository finds there."""
    for hit in hits if "library" in about else ():
        hit["library"] = about["library"]
        set_root(hit, about["root"] or "")
    return hits


def answer(views: View | Sequence[View], request: ViewRequest, hits: Iterable[HitT]) -> Answer[HitT]:
    """`hits` is read no further than the page needs."""
    page: list[HitT] = []
    room, truncated = MAX_ANSWER_CHARACTERS, False
    for hit in itertools.islice(hits, request.offset, None):
        if truncated := len(page) == request.limit or room < 0:
            break
        page.append(hit)
        room -= len(hit["text"])
    about = origin(views)
    return {"results": with_library(page, about), **about, "truncated": truncated}
