"""Writes edits of a file's text as a patch for `git apply`, which leaves every other byte as it is."""

import base64
import codecs
import difflib
import hashlib
import os
import re
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whereat.analysis.decoding import decode, is_binary, unify_line_ends
from whereat.protocol.errors import WhereatError

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_TEXT_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_GIT_LINE = re.compile(rb"[^\n]*\n|[^\n]+")
_ODD_BYTE = re.compile(rb"[^ !#-\[\]-~]")
_BINARY_LINE = 52


class Edit(NamedTuple):
    """Within one line. Lines and columns count from 1, columns in code points."""

    line: int
    column: int
    end_column: int
    text: str


class Stored(NamedTuple):
    """A file as it is saved."""

    path: str
    data: bytes
    encoding: str  # What the settings say, or empty.
    is_recoded: bool  # Whether git turns it into UTF-8 before it applies a patch: `working-tree-encoding`.


def patch(file: Stored, indexed: str, edits: Sequence[Edit], new_path: str, hash_name: str) -> bytes:
    """`edits` are places in the `indexed` text, in order. `hash_name` is that of git's object ids."""
    old, new = _before_and_after(file, indexed, edits)
    a, b = _quoted(f"a/{file.path}"), _quoted(f"b/{new_path}")
    header = b"diff --git %s %s\n" % (a, b)
    if new_path != file.path:
        header += b"rename from %s\nrename to %s\n" % (_quoted(file.path), _quoted(new_path))
    if b"\0" in old or is_binary(old):
        ids = (hashlib.new(hash_name, b"blob %d\0%s" % (len(data), data)).hexdigest() for data in (old, new))
        index = "index {}..{}\nGIT binary patch\n".format(*ids).encode()
        return header + index + b"".join(_literal(new)) + b"".join(_literal(old))
    lines = difflib.diff_bytes(difflib.unified_diff, _GIT_LINE.findall(old), _GIT_LINE.findall(new), a, b)
    ended = (line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)
    return header + b"".join(ended)


def _before_and_after(file: Stored, indexed: str, edits: Sequence[Edit]) -> tuple[bytes, bytes]:
    mark = next((mark for mark in _MARKS if file.data.startswith(mark)), b"")
    encoding = _MARKS.get(mark) or decode(file.data, file.encoding).encoding
    try:
        text = file.data.removeprefix(mark).decode(encoding)
        is_exact = mark + text.encode(encoding) == file.data
    except (UnicodeError, LookupError):
        is_exact = False
    if not is_exact:
        hint = "Save it as UTF-8, or name its encoding in the setting `encodings`."
        raise WhereatError("refused", f"{file.path} cannot be rewritten without changing other bytes.", hint)
    if unify_line_ends(text) != indexed:
        raise WhereatError("refused", f"{file.path} is not as it was indexed.", "Save it, and ask again.")
    if not (encoding.startswith("utf") or all(edit.text.isascii() for edit in edits)):
        message = f"{file.path} is not in a Unicode encoding, so it may not hold the new name."
        raise WhereatError("refused", message, "Choose a name in ASCII, or save the file as UTF-8.")
    lines = _TEXT_LINE.findall(text)
    for line, column, end_column, new in reversed(edits):
        lines[line - 1] = lines[line - 1][: column - 1] + new + lines[line - 1][end_column - 1 :]
    if file.is_recoded:
        return text.encode(), "".join(lines).encode()
    return file.data, mark + "".join(lines).encode(encoding)


def _quoted(path: str) -> bytes:
    name = os.fsencode(path)
    escaped = _ODD_BYTE.sub(lambda odd: b"\\%03o" % odd[0][0], name)
    return name if escaped == name and b" " not in name else b'"%s"' % escaped


def _literal(data: bytes) -> Iterator[bytes]:
    """A whole file in git's binary form: each line is a letter for its length, then base 85."""
    yield b"literal %d\n" % len(data)
    packed = zlib.compress(data)
    for start in range(0, len(packed), _BINARY_LINE):
        piece = packed[start : start + _BINARY_LINE]
        letter = ord("A") + len(piece) - 1 if len(piece) <= 26 else ord("a") + len(piece) - 27
        yield bytes([letter]) + base64.b85encode(piece, pad=True) + b"\n"
    yield b"\n"
