"""The page of a folder, with its README, and finding a file by name."""

import re
from collections import Counter
from typing import NamedTuple

from starlette.responses import Response

from whereat.gateway.http import markdown
from whereat.gateway.http.browser.files import MARKDOWN, PART_LINES, get, paths_in
from whereat.gateway.http.browser.reading import Reading
from whereat.gateway.http.place import Place
from whereat.protocol import methods
from whereat.protocol.errors import WhereatError
from whereat.protocol.reasons import Reason
from whereat.protocol.requests.lookup import FileText
from whereat.server import submodules

_ENTRIES_A_PAGE = 1000
_FOUND_A_PAGE = 50
# It is the first page that anybody sees, so it comes early, and reloads itself until it is whole.
_WAIT_MS = 3000
_README = re.compile(r"readme(\.(md|markdown|mdx|rst|txt|adoc))?", re.IGNORECASE)


class Entry(NamedTuple):
    place: Place
    file_count: int | None  # Of a folder, at any depth. None for a file.


def folder(reading: Reading) -> Response:
    reading.wait_ms = _WAIT_MS
    place, entries = reading.place, _entries(reading)
    absences = {} if place.library else reading.submodules()
    if place.path and not entries and place.path not in absences and not reading.pending_files:
        raise WhereatError("not_found", f"There is no folder `{place.path}` here, or no text file in it.")
    # Each absent submodule has a row that says so, in the one folder that is short of it.
    told = set(submodules.in_words({path: Reason(reason) for path, reason in absences.items() if reason}))
    reading.notices = [notice for notice in reading.notices if notice not in told]
    files = (each.place for each in entries if each.file_count is None)
    readmes = [file for file in files if _README.fullmatch(file.name)]
    readme = min(readmes, key=lambda each: not each.name.lower().endswith(".md"), default=None)
    return reading.page(
        "folder",
        "/tree",
        entries=entries[reading.offset :][:_ENTRIES_A_PAGE],
        size=_ENTRIES_A_PAGE,
        truncated=len(entries) > reading.offset + _ENTRIES_A_PAGE,
        submodules=absences,
        skipped={} if place.library else reading.status["skipped_reasons"],
        readme=readme and _readme(reading, readme),
    )


def by_name(reading: Reading) -> Response:
    query = reading.request.fields.get("name", "")
    answer = reading.ask(methods.FILES, query=query, offset=reading.offset, limit=_FOUND_A_PAGE)
    return reading.page("find", "/tree", answer=answer, size=_FOUND_A_PAGE)


def _entries(reading: Reading) -> list[Entry]:
    """Folders first, and each kind by name."""
    place, files, folders = reading.place, [], Counter[str]()
    prefix = place.path and place.path + "/"
    for path in paths_in(reading):
        if (slash := path.find("/", len(prefix))) < 0:
            files.append(Entry(place.at(path), None))
        else:
            folders[path[:slash]] += 1
    for path in () if place.library else reading.submodules():
        if path.startswith(prefix):
            folders.setdefault(prefix + path.removeprefix(prefix).partition("/")[0], 0)
    entries = [*(Entry(place.at(path), count) for path, count in folders.items()), *files]
    return sorted(entries, key=lambda entry: (entry.file_count is None, entry.place.name.casefold()))


class Readme(NamedTuple):
    place: Place
    text: FileText
    rendered: str | None  # If it is Markdown.


def _readme(reading: Reading, place: Place) -> Readme:
    [text] = get(reading, place, limit=PART_LINES)["results"]
    return Readme(
        place, text, markdown.of_file(text["text"], place) if text["language"] in MARKDOWN else None
    )
