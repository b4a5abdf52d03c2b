"""The pages of what differs: between two revisions, or in one commit. Symbols come first, and then lines."""

import itertools
from typing import NamedTuple

from starlette.responses import Response

from whereat.gateway.http.browser import excerpts, patches
from whereat.gateway.http.browser.files import whole_lines
from whereat.gateway.http.browser.reading import Reading
from whereat.gateway.http.place import Place, path_of
from whereat.history.hunks import unified
from whereat.protocol import commit_words, methods
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.graph import ChangedFile, DiffAnswer

_FILES_A_PAGE = 25
_MOST_SYMBOLS = 500
_MOST_PATCH_LINES = 1500


class FilePatch(NamedTuple):
    old: Place
    new: Place
    change: str
    lines: list[patches.PatchLine]
    truncated: bool


def comparison(reading: Reading) -> Response:
    """From `base`, by default the default branch, to the place's own revision."""
    base, direct = reading.request.fields.get("base", "").strip(), "direct" in reading.request.fields
    answer = _difference(reading, base or None, direct)
    kept = {"base": base, "direct": "on" * direct}
    return reading.page("compare", "/compare", kept=kept, **_shown(reading, answer))


def commit(reading: Reading) -> Response:
    """A commit, against its first parent."""
    revision = reading.place.revision or "HEAD"
    log = reading.ask(methods.LOG, branch=revision, limit=_FILES_A_PAGE)
    reading.notices += commit_words.of_ends(log)
    reading.place = reading.place.pinned(log["commit"])
    # A parent may claim a later time, and is then listed first.
    described = next((hit for hit in log["results"] if hit["commit"] == log["commit"]), None)
    try:
        shown = _shown(reading, _difference(reading, f"{log['commit']}^", direct=True))
    except WhereatError as error:
        if error.code != "unknown_branch":
            raise
        shown = {"answer": None}
    return reading.page("commit", "/history", described=described, kept={}, **shown)


def _difference(reading: Reading, base: str | None, direct: bool) -> DiffAnswer:
    limit = max(_MOST_SYMBOLS, reading.offset + _FILES_A_PAGE)
    head = None if base and ".." in base else reading.place.revision
    # With any depth it would look for the tests to run, which takes far longer than the rest.
    return reading.ask(methods.DIFF, base=base, branch=head, direct=direct, limit=limit, depth=0)


def _shown(reading: Reading, answer: DiffAnswer) -> dict[str, object]:
    old, new = reading.place.top.pinned(answer["base"]["commit"]), reading.found_in(answer).top
    # A range names its own head, which is no working tree.
    if ".." in reading.request.fields.get("base", ""):
        new = new.pinned(answer["commit"])
    files = answer["files"][reading.offset :][:_FILES_A_PAGE]
    return {
        "answer": answer,
        "old": old,
        "new": new,
        "dangling": excerpts.by_file((new, hit) for hit in answer["dangling"]),
        "broken": excerpts.by_file((new, hit) for hit in answer["broken"] if hit["problem"] != "unchecked"),
        "unchecked": excerpts.by_file(
            (new, hit) for hit in answer["broken"] if hit["problem"] == "unchecked"
        ),
        "patches": [_patch(reading, old, new, file) for file in files],
        "size": _FILES_A_PAGE,
    }


def _patch(reading: Reading, old: Place, new: Place, file: ChangedFile) -> FilePatch:
    old, new, change = old.at(path_of(file)), new.at(path_of(file)), file["change"]
    before = [] if change == "added" else whole_lines(reading, old)
    after = [] if change == "removed" else whole_lines(reading, new)
    lines = patches.numbered(itertools.islice(unified(before, 1, after, 1), _MOST_PATCH_LINES + 1))
    return FilePatch(old, new, change, lines[:_MOST_PATCH_LINES], len(lines) > _MOST_PATCH_LINES)
