"""What stands before a definition and belongs to it: decorators, modifiers and its doc comment."""

import re
from bisect import bisect_left

from whereat.analysis.captures import Captures
from whereat.analysis.source import Source

MAX_DOC = 1000
_QUOTED = re.compile(r"""[a-zA-Z~]{0,2}("{3}|'{3}|"|')(.*?)(?:\1)?""", re.DOTALL)
_MARKERS = re.compile(
    r"^[ \t]*(?:/\*+!?|//[/!]*|<#|#+(?!>$)(?:'(?!\S))?|--+(?:\[\[| ?[|^])?|\{-\|?|\*+(?!/))"
    r"|(?:\*+/|-\}|#>)[ \t]*$",
    re.M,
)


def clean_doc(written: str) -> str:
    """The words of a comment or a docstring, without markers and indentation."""
    written = written[: 2 * MAX_DOC]
    quoted = _QUOTED.fullmatch(written.strip())
    words = quoted[2] if quoted else _MARKERS.sub("", written)
    return "\n".join(map(str.strip, words.split("\n"))).strip()[:MAX_DOC]


class Preambles:
    def __init__(self, source: Source, captures: Captures) -> None:
        self._source = source
        self._comments = sorted({node.byte_range for node in captures.nodes("comment")})
        self._comment_ending = {self._skip_back(end): start for start, end in self._comments}
        prefixes = [node.byte_range for node in captures.nodes("prefix")]
        self._prefix_ending = {self._skip_back(end): start for start, end in prefixes if start < end}
        self._prefix_starting = dict(prefixes)

    def before(self, start: int) -> tuple[int, str]:
        """Where the definition at `start` begins with its prefixes, and the comment right above that."""
        while (previous := self._prefix_ending.get(self._skip_back(start), start)) < start:
            start = previous
        data, top = self._source.data, start
        while (comment := self._comment_ending.get(end := self._skip_back(top), top)) < top:
            code_end = self._skip_back(comment)
            trails_code = code_end > 0 and data.find(b"\n", code_end, comment) < 0
            if trails_code or data.count(b"\n", end, top) > 1 or data.startswith(b"#!", comment):
                break
            top = comment
        return start, clean_doc(self._source.slice(top, start)) if top < start else ""

    def header_start(self, start: int, name: int) -> int:
        """Skips the prefixes that the grammar puts inside the definition."""
        while start < (end := self._prefix_starting.get(start, start)) <= name:
            start = name - len(self._source.data[end:name].lstrip())
        return start

    def without_comments(self, start: int, end: int) -> str:
        kept = ""
        index = bisect_left(self._comments, (start, 0))
        while index < len(self._comments) and self._comments[index][0] < end:
            kept += self._source.slice(start, self._comments[index][0])
            start = self._comments[index][1]
            index += 1
        return (kept + self._source.slice(start, end)).rstrip()

    def _skip_back(self, offset: int) -> int:
        data = self._source.data
        while offset and data[offset - 1] <= 32:
            offset -= 1
        return offset
