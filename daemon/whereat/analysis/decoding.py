"""Turns a file's bytes into the text that is indexed, and tells those that are not to be."""

import codecs
import re
from typing import NamedTuple

_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_PRIVATE_KEY = re.compile(rb"\s*-----BEGIN [A-Z0-9 ]*PRIVATE KEY")


class Decoded(NamedTuple):
    text: str
    encoding: str


def is_binary(data: bytes) -> bool:
    """Git's rule, a NUL in the first 8,000 bytes, except for text that is marked as UTF-16 or UTF-32."""
    return b"\0" in data[:8000] and not data.startswith(_WIDE_MARKS)


def is_private_key(data: bytes) -> bool:
    return bool(_PRIVATE_KEY.match(data))


def decode(data: bytes, encoding: str = "") -> Decoded:
    """The text with every line ending in `\\n`. `encoding` is tried first, then UTF-8."""
    from bs4 import UnicodeDammit

    found = UnicodeDammit(data, [encoding] if encoding else [], user_encodings=["utf-8"])
    return Decoded(unify_line_ends(found.unicode_markup or ""), found.original_encoding or "utf-8")


def unify_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
