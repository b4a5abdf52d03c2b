"""Reads indexed files by their paths: some lines of one, its outline, or all that is in some folders."""

import unicodedata
from collections.abc import Iterable, Iterator

import numpy as np

from whereat.analysis.prose import HEADING
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.lookup import FileText, OutlineHit
from whereat.protocol.results import HitT
from whereat.store.hits import line_hit, located_at, symbol_hit
from whereat.store.view import View

MOST_CHARACTERS = 4 * 1024 * 1024


def excerpt(view: View, path: str, line: int, end_line: int | None, most_lines: int) -> tuple[FileText, bool]:
    """Some lines of a file, and whether they are fewer than were asked for and exist."""
    file = view.require(path)
    lines = view.lines(file) or [""]
    total = len(view.lines(file))
    if line > len(lines):
        raise WhereatError(
            "bad_request",
            f"{view.path(file)} has no line {line:,}.",
            f"Ask for a line from 1 to {len(lines):,}.",
        )
    if end_line is not None and end_line < line:
        raise WhereatError(
            "bad_request",
            f"The range ends at line {end_line}, before line {line}.",
            "Give the first line first.",
        )
    wanted = lines[line - 1 : end_line]
    whole = "\n".join(wanted[:most_lines])
    # Cut at a line's end, unless the first line alone is too long.
    text = whole[:MOST_CHARACTERS]
    if len(whole) > MOST_CHARACTERS and (last_break := whole.rfind("\n", 0, MOST_CHARACTERS + 1)) >= 0:
        text = whole[:last_break]
    hit: FileText = {
        **line_hit(view.path(file), line, 1, 1, ""),
        "end_line": line + text.count("\n"),
        "end_column": len(text) - text.rfind("\n"),
        "text": text,
        "language": view.language(file),
        "total_lines": total,
    }
    return hit, len(wanted) > most_lines or len(text) < len(whole)


def outline(view: View, file: int) -> Iterator[OutlineHit]:
    """A file's symbols in their order. `depth` counts the symbols whose definitions hold each one."""
    around: list[tuple[str, int]] = []
    for ordinal, symbol in enumerate(view.outline(file)):
        while around and not (symbol.line <= around[-1][1] and symbol.container.endswith(around[-1][0])):
            around.pop()
        yield {**symbol_hit(view, located_at(view, file, ordinal)), "depth": len(around)}
        around.append((symbol.name, symbol.last_line))


def with_container(view: View, hit: HitT) -> HitT:
    """Name the innermost definition or heading around a hit. One of a single line would add nothing."""
    around = [
        symbol
        for symbol in view.outline(view.paths.slots[hit["path"]])
        if symbol.first_line <= hit["line"] <= symbol.last_line and symbol.first_line < symbol.last_line
    ]
    if around:
        # A field that a method assigns is a symbol too, but a reader would name the method.
        functions = [each for each in around if each.kind in ("function", "method", "constructor")]
        symbol = max(
            functions or around, key=lambda each: (each.first_line, -each.last_line, len(each.container))
        )
        is_member = symbol.container and symbol.kind != HEADING
        hit["container"] = f"{symbol.container}.{symbol.name}" if is_member else symbol.name
    return hit


def within(view: View, paths: Iterable[str]) -> tuple[View, list[str]]:
    """The view with only these files and folders, and those of the paths at which no file is indexed."""
    keep, absent = np.zeros(len(view.paths), np.bool_), []
    for path in dict.fromkeys(map(view.relative, paths)):
        if path in (".", view.about.root):
            keep[:] = True
        elif path in view.paths.slots:
            keep[view.paths.slots[path]] = True
        elif slots := _under(view, path):
            keep[slots.start : slots.stop] = True
        else:
            absent.append(path)
    return view.only(keep), absent


def _under(view: View, folder: str) -> range | None:
    spellings = (folder, unicodedata.normalize("NFC", folder), unicodedata.normalize("NFD", folder))
    return next(filter(None, map(view.paths.under, spellings)), None)
