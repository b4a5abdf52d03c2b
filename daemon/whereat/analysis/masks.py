"""Shows a grammar only what it can parse. The rest becomes spaces, so every offset stays the file's own."""

import functools
import json
import re
from collections.abc import Iterable, Iterator

from whereat.analysis.facts import Span
from whereat.analysis.languages import LANGUAGES

_Piece = tuple[int, bytes]  # An offset, and the code that stands there.

_BLANKS = bytes(octet if octet == 10 else 32 for octet in range(256))
_BRACKETS = {b"(": re.compile(rb"[()]"), b"{": re.compile(rb"[{}]")}
_STRING = rb'"(?:[^"\\]++|\\.)*+"'
# The last quote of a skipped string is optional, or a file cut short would be scanned anew from each `\"`.
_JSON_TOKEN = re.compile(
    rb'"(?P<key>cell_type|source)"\s*:\s*(?:\[\s*)?(?P<value>%s(?:\s*,\s*%s(?!\s*:))*+)|%s?|[{}]'
    % (_STRING, _STRING, _STRING)
)
# Escapes, and the joints between the strings of a list.
_ENCODED = re.compile(rb'(?:\\["\\/bfnrt]|"\s*,\s*")+')
_JOINT = re.compile(rb'(\\.)|"\s*,\s*"')
_LINE_END = re.compile(rb"(?=\\?\r?\n)|\Z")
_FOREIGN_CELL = re.compile(rb"\s*%%(?!time|capture|prun)")
_MAGIC = re.compile(rb"^[ \t]*(?:%[%a-z]|![^=]).*", re.M)


def dialect(text: str, language: str) -> str:
    """The language that a text is really in: a `.h` file may hold C++."""
    dialects = LANGUAGES[language].dialects
    # The first line starts as the others do.
    return next((other for other, sign in dialects if re.search(sign, "\n" + text)), language)


def code(data: bytes, language: str) -> bytes:
    """The code that a template or a notebook holds, in its places. Other files are all code."""
    if not (container := LANGUAGES[language].container):
        return data
    # A line end goes on each side of a piece, so there is room for one more at each end.
    masked = bytearray(b" " * (len(data) + 2))
    for start, piece in _scripts(data, language) if container == "template" else _cells(data):
        masked[start : start + len(piece) + 2] = b"\n" + piece + b"\n"
    return bytes(masked[1:-1])


def parsable(data: bytes, language: str) -> bytes:
    """Without what the row calls `ignored`, such as the macros that stand for attributes in C."""
    for pattern in LANGUAGES[language].ignored:
        data = re.sub(pattern.encode(), _blank, data)
    return data


def blanked(data: bytes) -> bytes:
    """Spaces, on the same lines."""
    return data.translate(_BLANKS)


def _blank(match: re.Match[bytes]) -> bytes:
    """If the pattern has groups, only the last that matched is ignored."""
    start, end = (offset - match.start() for offset in match.span(match.lastindex or 0))
    return match[0][:start] + blanked(match[0][start:end]) + match[0][end:]


def regions(data: bytes, pattern: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    """The last group of each match. A match with none, such as a comment, only hides what is in it."""
    return (region for _, region in _matches(data, pattern, start, end) if region[0] < region[1])


def markup(data: bytes, pattern: str, whole: bool = True) -> bytes:
    """A template without the `whole` matches of a regex, or else without their regions."""
    masked = bytearray(data)
    for match, region in _matches(data, pattern, 0, None):
        start, end = match if whole else region
        masked[start:end] = blanked(data[start:end])
    return bytes(masked)


def _matches(data: bytes, pattern: str, at: int, end: int | None) -> Iterator[tuple[Span, Span]]:
    """Each match with its region. A group that is one opening bracket stands for what that encloses."""
    end = len(data) if end is None else end
    closers: dict[bytes, dict[int, int]] = {}
    while pattern and at <= end and (match := _compiled(pattern).search(data, at, end)):
        region, at = match.span(match.lastindex) if match.lastindex else (0, 0), max(match.end(), at + 1)
        if (bracket := data[region[0] : region[1]]) in _BRACKETS:
            if bracket not in closers:
                closers[bracket] = _closers(data, bracket, end)
            region = region[1], closers[bracket].get(region[0], region[1])
            at = max(at, region[1])
        yield (match.start(), at), region


@functools.cache
def _compiled(pattern: str) -> re.Pattern[bytes]:
    return re.compile(pattern.encode(), re.S | re.M | re.X)


def _closers(data: bytes, bracket: bytes, end: int) -> dict[int, int]:
    found, opened = {}, []
    for each in _BRACKETS[bracket].finditer(data, 0, end):
        if each[0] == bracket:
            opened.append(each.start())
        elif opened:
            found[opened.pop()] = each.start()
    return found


def _scripts(data: bytes, language: str) -> Iterable[_Piece]:
    return ((start, data[start:end]) for start, end in regions(data, LANGUAGES[language].template.scripts))


def _cells(data: bytes) -> Iterator[_Piece]:
    objects: list[dict[bytes, re.Match[bytes]]] = [{}]
    for token in _JSON_TOKEN.finditer(data):
        if token["key"]:
            objects[-1][token["key"]] = token
        elif token[0] == b"{":
            objects.append({})
        elif token[0] == b"}" and len(objects) > 1:
            cell = objects.pop()
            if len(cell) == 2 and cell[b"cell_type"]["value"] == b'"code"':
                written = _ENCODED.sub(_decoded, cell[b"source"]["value"][1:-1])
                if not _FOREIGN_CELL.match(written):
                    yield cell[b"source"].start("value") + 1, _MAGIC.sub(_blank, written)


def _decoded(run: re.Match[bytes]) -> bytes:
    """As long as the run. Padding goes at a line's end if it can, where it is not indentation."""
    plain: str = json.loads(b'"%s"' % _JOINT.sub(rb"\1", run[0]))
    return _LINE_END.sub(b" " * (len(run[0]) - len(plain)), plain.encode(), count=1)
