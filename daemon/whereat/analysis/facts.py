"""What name resolution needs to know of one text, and its packed form.

Places are offsets in code points. Scopes are not resolved here: that waits for a query.
"""

from dataclasses import dataclass
from enum import IntEnum

import msgspec
import numpy as np
from numpy.typing import NDArray

from whereat.analysis.model import Import

# Stored facts are made anew only if `analyze.VERSION` is raised too.
VERSION = 1
Column = NDArray[np.int32]
Span = tuple[int, int]

# The columns of the tables, as in `links[START, links[KIND] == Link.CALL]`. Each table's first is `START`.
START, END, OPERAND_START, OPERAND_END, KIND = range(5)
SPAN, OPERAND, OFFSETS = slice(START, END + 1), slice(OPERAND_START, OPERAND_END + 1), slice(START, KIND)
# `scopes` has its `KIND`, and the `OFFSETS` before it, where `links` has. Its last column is its own.
PARENT = KIND + 1


class Link(IntEnum):
    """What a row says of a span. Its operand is a second span, which is empty where there is none."""

    MEMBER = 0  # Operand: the receiver.
    KEY = 1
    CALL = 2  # Operand: the callee.
    SAME = 3
    GENERIC = 4
    ARGUMENT = 5
    ELEMENT = 6
    LITERAL = 7
    TYPE = 8
    VALUE = 9
    ITEMS = 10
    OWNER = 11
    BASE = 12
    RETURN = 13
    MODULE = 14  # The names inside are parts of a module's path.
    PRIVATE = 15
    EXPORT = 16
    DEFAULT_EXPORT = 17
    QUOTED = 18
    # From here on, links bind their name. The operand of the last four is the rest of the definition.
    OUTER = 32
    LOCAL = 33
    HOISTED = 34
    VARIABLE = 35
    FIELD = 36
    DEFINITION = 37
    DECLARATION = 38


class ScopeKind(IntEnum):
    FILE = 0
    NAMESPACE = 1
    TYPE = 2
    FUNCTION = 3
    PROPERTY = 4
    BLOCK = 5


@dataclass(frozen=True)
class Facts:
    """Tables are arrays of columns, with rows in the order of the text."""

    language: str
    package: str
    names: list[str]
    imports: list[Import]
    lines: Column  # start
    tokens: Column  # start, index into `names`
    links: Column  # start, end, operand's start, operand's end, Link
    scopes: Column  # start, end, body's start, name's start or -1, ScopeKind, parent's index or -1
    import_places: Column  # For each import: its start, and those of its name and its alias or -1.

    def pack(self) -> bytes:
        links = self.links.copy()
        links[OPERAND_END] -= links[OPERAND_START]
        links[END:OPERAND_END] -= links[START]
        tables = [_pack(table) for table in (self.lines, self.tokens, links, self.scopes, self.import_places)]
        return msgspec.msgpack.encode(
            (VERSION, self.language, self.package, self.names, self.imports, tables)
        )

    @classmethod
    def unpack(cls, packed: bytes) -> "Facts":
        _, language, package, names, imports, tables = _DECODER.decode(packed)
        lines, tokens, links, scopes, places = map(_unpack, tables, (1, 2, 5, 6, 3))
        links[END:OPERAND_END] += links[START]
        links[OPERAND_END] += links[OPERAND_START]
        return cls(language, package, names, imports, lines, tokens, links, scopes, places)


_DECODER = msgspec.msgpack.Decoder(tuple[int, str, str, list[str], list[Import], list[bytes]])


def _pack(table: Column) -> bytes:
    # Differences are small, and with the bytes of each weight together most of them compress to nothing.
    small = np.array(table, "<i4", order="C")
    small[START, 1:] -= table[START, :-1]
    return small.reshape(-1).view(np.uint8).reshape(-1, 4).T.tobytes()


def _unpack(packed: bytes, columns: int) -> Column:
    planes = np.frombuffer(packed, np.uint8).reshape(4, -1)
    table: Column = np.stack(tuple(planes), axis=1).view("<i4").reshape(columns, -1)
    np.cumsum(table[START], out=table[START])
    return table
