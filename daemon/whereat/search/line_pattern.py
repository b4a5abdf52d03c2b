"""A user's literal or RE2 pattern, compiled to find the lines that it matches."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import re2

from whereat.protocol.errors import WhereatError
from whereat.search.required_text import Needs, needs_of

_QUOTED = re.compile(r"\\Q(.*?)(?:\\E|\Z)|\\.", re.S)
_IGNORES_CASE = re.compile(r"\(\?[a-zA-Z]*i")
# With these, a line by itself may match although it does not as a part of its file.
_ANCHORED_TO_TEXT = re.compile(r"\\[Az]|\(\?[a-zA-Z]*-[a-zA-Z]*m")
_BACKTRACKS = re.compile(
    r"(?:invalid perl operator: \(\?(?:[=!>]|P=|P$)|.*: \(\?<[=!]|invalid escape.*\\[1-9kg])"
)
_NOT_TEXT = re.compile("[\ud800-\udfff]")
_SHORTEST_CLUE = 3


class LinePattern:
    def __init__(
        self,
        text: str,
        regex: bool = True,
        ignore_case: bool = False,
        word: bool = False,
        multiline: bool = False,
    ) -> None:
        self._multiline = multiline
        if multiline:
            # As in the files' stored text.
            text = text.replace("\r\n", "\n")
        elif "\n" in text or "\r" in text:
            raise WhereatError(
                "bad_request",
                "The pattern holds a line break.",
                "grep matches within one line at a time. The socket and the MCP tools also take `multiline`.",
            )
        if _NOT_TEXT.search(text):
            raise WhereatError(
                "bad_request",
                "The pattern is not UTF-8.",
                "Type it as UTF-8, whatever the files' encodings are.",
            )
        self._ignore_case = ignore_case
        self._source = text if regex else _escaped(text)
        self._plain = self._compile(self._source)
        if regex:
            self._source = _QUOTED.sub(lambda q: q[0] if q[1] is None else _escaped(q[1]), text)
        self.needs: Needs = needs_of(self._source) if regex else [text]
        self.any_case = ignore_case or (regex and bool(_IGNORES_CASE.search(text)))
        clue = max((need for need in self.needs if isinstance(need, str)), key=len, default="").encode()
        self._clue = clue if len(clue) >= _SHORTEST_CLUE and not self.any_case else b""
        # Built now, so that a pattern too large for it fails before any hit is found.
        self._in_ascii_word = self._between(r"\W") if word else None

    def matches(self, data: bytes) -> Iterator[tuple[int, int, int, int]]:
        """For each line that matches, the offsets of its start and end, and of its first match within it.

        The lines of a match that spans several count as one.
        """
        return self._matches_in_text(data) if self._multiline else self._matches_in_lines(data)

    def _matches_in_text(self, data: bytes) -> Iterator[tuple[int, int, int, int]]:
        if self._in_ascii_word:
            compiled, group = self._in_ascii_word if data.isascii() else self._in_any_word, 1
        else:
            compiled, group = self._plain, 0
        position = shown_to = 0
        while position < len(data) and (match := compiled.search(data, position)):
            first, last = match.span(group)
            if first == len(data) and data.endswith(b"\n"):
                return
            start = data.rfind(b"\n", 0, first) + 1
            end = data.find(b"\n", max(first, last - 1)) % (len(data) + 1)
            if end >= shown_to:
                yield start, end, first - start, min(last, end) - start
            # Another match may start on this one's last line, and counts if it reaches further.
            position, shown_to = max(last, first + 1), end + 1

    def _matches_in_lines(self, data: bytes) -> Iterator[tuple[int, int, int, int]]:
        position = 0
        while position < len(data) and (found := self._suspect(data, position)) >= 0:
            start = data.rfind(b"\n", 0, found) + 1
            end = data.find(b"\n", found) % (len(data) + 1)
            if start < len(data) and (span := self._span(data[start:end])):
                yield start, end, *span
            position = end + 1

    def _suspect(self, data: bytes, position: int) -> int:
        """An offset in the next line that may match, or -1."""
        if self._clue:
            return data.find(self._clue, position)
        if self._in_text is None:
            return position
        match = self._in_text.search(data, position)
        return match.start() if match else -1

    def _span(self, line: bytes) -> tuple[int, int] | None:
        if not self._in_ascii_word:
            match = self._plain.search(line)
            return match.span() if match else None
        match = (self._in_ascii_word if line.isascii() else self._in_any_word).search(line)
        return match.span(1) if match else None

    @cached_property
    def _in_text(self) -> Any:
        if _ANCHORED_TO_TEXT.search(self._source):
            return None
        return self._compile(f"(?m){self._source}", many_lines=True)

    @cached_property
    def _in_any_word(self) -> Any:
        """Unicode's classes take a millisecond to compile, which most searches can do without."""
        return self._between(r"[^\pL\pN\pM_]")

    def _between(self, edge: str) -> Any:
        return self._compile(f"(?:^|{edge})({self._source})(?:{edge}|$)")

    def _compile(self, source: str, many_lines: bool = False) -> Any:
        options = re2.Options()
        options.log_errors = False
        options.never_nl = many_lines
        options.case_sensitive = not self._ignore_case
        try:
            return re2.compile((("(?m)" if self._multiline else "") + source).encode(), options)
        except re2.error as error:
            raise _refusal(error.args[0].decode(errors="replace")) from error


def _escaped(text: str) -> str:
    return re.sub(r"[!-/:-@\[-^`{-~]", r"\\\g<0>", text)


def _refusal(reason: str) -> WhereatError:
    if _BACKTRACKS.match(reason):
        return WhereatError(
            "bad_request",
            f"Backreferences and look-around are not supported ({reason}).",
            "Patterns are RE2's. Use `\\b` or `word`, or match more and filter the hits.",
        )
    return WhereatError(
        "bad_request",
        f"The pattern is not a valid regular expression: {reason}.",
        "Put `\\` before special characters, or search for the text as it is (`-F`, or `regex: false`).",
    )
