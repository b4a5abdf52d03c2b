"""The pages of a file: with its outline, with its blame, or as plain text."""

import re
from collections.abc import Iterator

from starlette.responses import Response

from whereat.analysis.extraction import DOCUMENT_LANGUAGES
from whereat.analysis.languages import LANGUAGES
from whereat.gateway.http import markdown, rendering
from whereat.gateway.http.browser.reading import Reading
from whereat.gateway.http.highlighting import highlighted
from whereat.gateway.http.place import Place, as_sent, path_of
from whereat.logs import tolerating
from whereat.protocol import commit_words, methods
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.base import MAX_LIMIT
from whereat.protocol.requests.history import BlameHit
from whereat.protocol.requests.lookup import GetAnswer

# A browser takes seconds to lay out more. A longer file is shown in parts of this length.
PART_LINES = 10_000
MARKDOWN = ("markdown", "mdx")
# An SVG that is opened on its own is a document, and must run nothing.
_RAW_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"


def file(reading: Reading) -> Response:
    try:
        answer = _part(reading)
    except WhereatError as error:
        # A link in Markdown does not say whether it names a file or a folder.
        if not reading.place.path or (error.code == "not_found" and next(paths_in(reading), None)):
            return rendering.redirect(reading.place.url("/tree"))
        raise
    return _file_page(reading, answer, None)


def blame(reading: Reading) -> Response:
    if inner := reading.within_submodule():
        return rendering.redirect(inner.url("/blame", line=reading.request.number("line")))
    answer = _part(reading)
    [text] = answer["results"]
    lines = {"line": text["line"], "end_line": text["end_line"]} if text["total_lines"] else {}
    revision = reading.found_in(answer).revision
    blamed = reading.ask(
        methods.BLAME, path=as_sent(reading.place.path), branch=revision, limit=MAX_LIMIT, **lines
    )
    reading.notices += commit_words.of_ends(blamed)
    return _file_page(reading, answer, {run["line"]: run for run in blamed["results"]})


def raw(reading: Reading) -> Response:
    is_svg = reading.place.path.lower().endswith(".svg")
    return Response(
        "".join(f"{line}\n" for line in whole_lines(reading, reading.place)),
        headers={"Content-Security-Policy": _RAW_POLICY},
        media_type="image/svg+xml" if is_svg else "text/plain",
    )


def whole_lines(reading: Reading, file: Place) -> list[str]:
    lines: list[str] = []
    while True:
        answer = get(reading, file, line=len(lines) + 1)
        [text] = answer["results"]
        lines += text["text"].split("\n") if text["total_lines"] else []
        if not answer["truncated"] or len(lines) >= text["total_lines"]:
            return lines


def get(reading: Reading, file: Place, **lines: int) -> GetAnswer:
    where = {"path": as_sent(file.path), "branch": file.revision, "library": file.library or None}
    return reading.ask(methods.GET, **where, **lines)


def _part(reading: Reading) -> GetAnswer:
    """The part of the file that has the line asked for, or the last if the file is shorter."""
    line = reading.request.number("line") or 1
    answer = get(reading, reading.place, limit=PART_LINES)
    total = answer["results"][0]["total_lines"]
    if line > max(total, 1):
        reading.notices.append(f"There is no line {line:,} here. The file has {total:,}.")
    if first := max(min(line, total) - 1, 0) // PART_LINES * PART_LINES:
        return get(reading, reading.place, line=first + 1, limit=PART_LINES)
    return answer


def _file_page(reading: Reading, answer: GetAnswer, runs: dict[int, BlameHit] | None) -> Response:
    """`runs` is the blame, by the first line of each run."""
    place, [text] = reading.place, answer["results"]
    is_markdown = text["language"] in MARKDOWN and text["line"] == 1 and not answer["truncated"]
    rendered, lines = None, []
    if is_markdown and runs is None and "line" not in reading.request.fields:
        rendered = markdown.of_file(text["text"], place)
    elif text["total_lines"]:
        linked = text["language"] in LANGUAGES
        lines = highlighted(text["text"], place.name, text["language"], text["line"], linked=linked)
    found = reading.found_in(answer)
    where = {"path": as_sent(place.path), "library": place.library or None}
    return reading.page(
        "file",
        "/tree",
        text=text,
        lines=lines,
        rendered=rendered,
        is_markdown=is_markdown,
        is_document=text["language"] in DOCUMENT_LANGUAGES,
        runs=runs,
        part_lines=PART_LINES,
        found=found,
        pinned=place.pinned(_commit_with(reading, answer)) if reading.in_working_tree else found,
        outline=reading.ask(methods.OUTLINE, **where, limit=MAX_LIMIT)["results"] if runs is None else [],
    )


def _commit_with(reading: Reading, on_disk: GetAnswer) -> str | None:
    """The commit that is checked out, if it has the lines that the working tree has."""
    place, [text] = reading.place.pinned(on_disk["commit"]), on_disk["results"]
    if place.commit and not place.library:
        # A new file is not found there, and a shorter one may lack the line.
        with tolerating(WhereatError):
            [committed] = get(reading, place, line=text["line"], limit=PART_LINES)["results"]
            return place.commit if committed["text"] == text["text"] else None
    return None


def paths_in(reading: Reading) -> Iterator[str]:
    """Of all the files under the place's folder."""
    place, offset = reading.place, 0
    prefix = place.path and place.path + "/"
    # The glob only narrows the list. A star stands for all that might mean something in one.
    globs = ["/" + re.sub(r"[^A-Za-z0-9/._-]+", "*", prefix)] if prefix else None
    while True:
        answer = reading.ask(
            methods.FILES, path=globs, library=place.library or None, offset=offset, limit=MAX_LIMIT
        )
        yield from (path for path in map(path_of, answer["results"]) if path.startswith(prefix))
        if not answer["truncated"]:
            return
        offset += len(answer["results"])
