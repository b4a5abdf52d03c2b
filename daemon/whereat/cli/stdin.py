"""Reads a query from stdin, for `whereat search -` and `whereat context -`."""

import logging
import sys

from whereat.analysis.decoding import decode
from whereat.cli import output
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.base import MAX_TEXT_LENGTH, WHAT_TO_KEEP

# No text within the limit is longer: a CRLF in UTF-32 is one character in eight bytes.
_MOST_BYTES = 8 * (MAX_TEXT_LENGTH + 1)


def read_query() -> str:
    if sys.stdin and sys.stdin.isatty():
        output.note("Type or paste the text, and end it with Ctrl-D.")
    data = sys.stdin.buffer.read(_MOST_BYTES + 1) if sys.stdin else b""
    if len(data) > _MOST_BYTES:
        hint = f"Keep it to {MAX_TEXT_LENGTH} characters. {WHAT_TO_KEEP}"
        raise WhereatError("too_large", "The text on stdin is too long.", hint)
    # It would warn of bad bytes, and even of no bytes, in words that are not ours.
    logging.getLogger("bs4").setLevel(logging.ERROR)
    if not (text := decode(data).text.strip()):
        hint = "`-` reads the query from there, as in `whereat search - < report.txt`."
        raise WhereatError("bad_request", "There is no text on stdin.", hint)
    return text
