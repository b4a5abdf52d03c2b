"""Masks the secrets in some lines of a file, by the scrubber's patterns.

A question is scrubbed at the least doubt. In code that would hide every `token = next(tokens)`, so there a
value that only its name gives away must be a string literal. An e-mail address is no secret.
"""

import re
from collections.abc import Iterator
from typing import Literal

from whereat.pool import scrubbing
from whereat.pool.randomness import is_random
from whereat.pool.settings import PoolSettings

Kind = Literal["code", "prose", "settings"]

# A variable, a template or a format, which stands for a secret that is elsewhere.
_PLACEHOLDER = re.compile(r"""(?:^|[:"'])(?:\$\(|\$[A-Z_]{2}|%\(?\w*\)?s\b)|\{[\w.]*\}""")
_EXPRESSION = re.compile(r"[(\[{]|^\w+(?:\.\w+)+")
_LITERAL = re.compile(r"""(["'`])(.{4,})\1""")


def mask(text: str, kind: Kind) -> str:
    """The text with `MARK` for each secret. Every line keeps its place."""
    merged: list[tuple[int, int]] = []
    for start, end in sorted(_secrets(text + "\n", kind)):
        if merged and start <= merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    for start, end in reversed(merged):
        text = text[:start] + re.sub(r"\S.*", scrubbing.MARK, text[start:end]) + text[end:]
    return text


def _secrets(text: str, kind: Kind) -> Iterator[tuple[int, int]]:
    defaults = PoolSettings()
    yield from (run.span() for run in scrubbing.RUN.finditer(text) if is_random(run[0], defaults))
    for pattern in (*scrubbing.BY_FORM, *scrubbing.BY_NAME):
        for match in pattern.finditer(text):
            start, end = match.span(match.lastgroup or 0)
            value = text[start:end]
            if scrubbing.NO_VALUE.fullmatch(value) or value == scrubbing.MARK:
                continue
            if pattern in scrubbing.BY_FORM:
                if value.startswith("$") or not _PLACEHOLDER.search(value):
                    yield start, end
            elif _PLACEHOLDER.search(value):
                continue
            elif literal := _LITERAL.fullmatch(value):
                yield start + literal.start(2), start + literal.end(2)
            elif _is_bare_value(value, kind):
                yield start, end


def _is_bare_value(value: str, kind: Kind) -> bool:
    if kind == "settings":
        # The next key, below one that has no value, or an empty string.
        return not value.endswith(":") and bool(value.strip("\"',"))
    return kind == "prose" and scrubbing.is_password(value) and not _EXPRESSION.search(value)
