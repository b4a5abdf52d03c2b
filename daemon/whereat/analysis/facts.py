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
VERSION = 3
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
    # Calls and signatures.
    PASSED = 19  # Of a call. Operand: one argument, or empty if it has none.
    TRAILING = 20  # Of a call. Operand: a function that follows the brackets.
    SPREAD = 21
    PARAMETER = 22
    OPTIONAL = 23
    REST = 24
    KEYWORDS = 25
    RECEIVER = 26
    LABEL = 27  # Of a parameter. Operand: what callers call it.
    NAMED_AFTER = 28
    UNNAMED_BEFORE = 29
    # Types.
    TYPE_PARAMETER = 30
    TUPLE = 31  # Operand: one of its parts.
    LIST = 32  # Operand: one of its items.
    FIELDS = 33  # Of a definition. Operand: the tuple of the types of its unnamed fields.
    VARIANT = 34  # Of a pattern. Operand: the type or variant that it takes apart.
    ASSIGNED = 35  # Of a target. Operand: the value.
    CONTEXTUAL = 36
    NARROWED = 37  # Of a type that something is tested for. Operand: code that runs only if the test held.
    TESTED = 38  # Of that type too. Operand: what is tested.
    ENTERED = 39
    YIELD = 40
    PLACEHOLDER = 41
    SUM = 42
    STRING = 43
    INTEGER = 44
    FLOAT = 45
    BOOLEAN = 46
    CHARACTER = 47
    NULL = 48
    # What else a name or a file can be.
    STATIC = 49
    SHORTHAND = 50
    ANNOTATION = 51
    MODULAR = 52
    EVERYWHERE = 53
    SYNTAX_ERROR = 54
    # More literals, and an array of arrays.
    LONG = 55
    SINGLE = 56
    CLASS = 57
    NESTED = 58
    # More of narrowing.
    EXCLUDED = 59  # As `NARROWED`, for code that runs only if the test failed.
    GUARD = 60  # The type that a function tests its argument for.
    # Uses that no compiler sees.
    CONVENTION = 80  # The name is in a template or a string.
    FOREIGN = 81  # It is in a template's own language, and not in that of the file's scripts.
    PATH = 82  # It is a part of a path that starts with a module.
    OWN = 83  # It is a member of the type around it.
    REQUESTED = 84  # It may mean what is registered under it.
    REGISTERED = 85  # Operand: what the name stands for.
    INJECTED = 86
    INJECTABLE = 87  # Operand: the name of the function that provides it.
    MERGED = 88  # Operand: an object whose members count as the span's.
    # From here on, links bind their name. The operand of the last four is the rest of the definition.
    OUTER = 96
    LOCAL = 97
    HOISTED = 98
    VARIABLE = 99
    FIELD = 100
    DEFINITION = 101
    DECLARATION = 102


# Of two on one literal, the first holds.
LITERALS = (
    Link.LONG,
    Link.SINGLE,
    Link.CLASS,
    Link.STRING,
    Link.INTEGER,
    Link.FLOAT,
    Link.BOOLEAN,
    Link.CHARACTER,
    Link.NULL,
)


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
