"""Shows a grammar only what it can parse. The rest becomes spaces, so every offset stays the file's own."""

import json
import re
from collections.abc import Iterable, Iterator

from whereat.analysis.languages import LANGUAGES

_Piece = tuple[int, bytes]  # An offset, and the code that stands there.

_BLANKS = bytes(octet if octet == 10 else 32 for octet in range(256))
_SCRIPT = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<script(?:\s(?:"[^"]*+"|'[^']*+'|[^<>"'])*+)?(?<!/)>(.*?)(?:</script|\Z)""", re.S
)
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
    """The code that a component or a notebook holds, in its places. Other files are all code."""
    if not (container := LANGUAGES[language].container):
        return data
    masked = bytearray(b" " * len(data))
    for start, piece in _scripts(data) if container == "html" else _cells(data):
        masked[start - 1 : start + len(piece) + 1] = (b"\n" + piece + b"\n")[: len(data) - start + 1]
    return bytes(masked)


def parsable(data: bytes, language: str) -> bytes:
    """Without what the row calls `ignored`, such as the macros that stand for attributes in C."""
    for pattern in LANGUAGES[language].ignored:
        data = re.sub(pattern.encode(), _blank, data)
    return data


def _blank(match: re.Match[bytes]) -> bytes:
    """If the pattern has groups, only the last that matched is ignored."""
    start, end = (offset - match.start() for offset in match.span(match.lastindex or 0))
    return match[0][:start] + match[0][start:end].translate(_BLANKS) + match[0][end:]


def _scripts(data: bytes) -> Iterable[_Piece]:
    return ((match.start(1), match[1]) for match in _SCRIPT.finditer(data) if match[1])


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
