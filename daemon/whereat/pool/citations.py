"""Finds the marks by which an answer cites its sources, and renumbers them."""

import re
from collections.abc import Mapping

CODE = re.compile(r"```.*?```|`[^`\n]+`", re.DOTALL)
MARKS = r"(?:\[\d{1,9}(?:\s*[,–-]\s*\d{1,9})*\])+"
# `argv[1]` is an index, unless it is a plain word that ends a sentence.
CITATION = re.compile(rf"(?<![\w\]]){MARKS}|(?<= )[^\W\d_]+{MARKS}(?=[.!?]?(?:\n|$)|[.!?] )")

_CODE_OR_CITATION = re.compile(rf"({CODE.pattern})|{CITATION.pattern}", re.DOTALL)
_NUMBER_OR_RANGE = re.compile(r"(\d+)(?:\s*[–-]\s*(\d+))?")


def renumbered(answer: str, numbers: Mapping[int, int]) -> str:
    """The answer for sources in another order. `numbers` gives each one's new number by its old."""

    def spelled_out(span: re.Match[str]) -> str:
        first, last = int(span[1]), int(span[2] or span[1])
        return ", ".join(str(new) for old, new in sorted(numbers.items()) if first <= old <= last) or span[0]

    return _CODE_OR_CITATION.sub(
        lambda match: match[1] or _NUMBER_OR_RANGE.sub(spelled_out, match[0]), answer
    )
