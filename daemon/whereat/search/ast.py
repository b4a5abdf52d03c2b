"""Finds code by an ast-grep pattern. Only files that hold the pattern's names are parsed, and by workers."""

from collections.abc import Callable, Iterator
from typing import Any, Protocol, TypeVar

import numpy as np

from whereat.protocol.errors import WhereatError
from whereat.protocol.results import Hit
from whereat.search import ast_pattern
from whereat.search.ast_pattern import AstPattern
from whereat.search.required_text import files_that_may_hold
from whereat.store.hits import range_hit
from whereat.store.view import View

T = TypeVar("T")

_BATCH_BYTES = 256 * 1024


class Run(Protocol):
    """Calls a function in a worker process."""

    def __call__(self, function: Callable[..., T], /, *arguments: Any) -> T: ...


class AstHit(Hit):
    captures: dict[str, str]


def compile_pattern(text: str, language: str | None, run: Run) -> AstPattern:
    language = (language or "").lower()
    if language not in ast_pattern.LANGUAGES:
        raise WhereatError(
            "bad_request",
            f"Patterns cannot be written in `{language[:100]}`."
            if language
            else "The pattern needs a language.",
            f"Give `language` (`--lang`) one of: {', '.join(sorted(ast_pattern.LANGUAGES))}.",
        )
    return run(ast_pattern.parse, text.encode(errors="replace").decode(), language)


def find_code(
    view: View, pattern: AstPattern, most: int, run: Run, check: Callable[[], None]
) -> Iterator[AstHit]:
    """Up to `most` matches, by path and position. The view must be filtered to the pattern's language."""
    for batch in _batches(view, pattern, check):
        for file, matches in zip(
            batch, run(ast_pattern.find, pattern, list(batch.values()), most), strict=True
        ):
            most -= len(matches)
            for line, column, end_line, end_column, captures in matches:
                yield {**range_hit(view, file, line, end_line, column, end_column), "captures": captures}
        if not most:
            return


def _batches(view: View, pattern: AstPattern, check: Callable[[], None]) -> Iterator[dict[int, bytes]]:
    words = [word.encode() for word in pattern.words]
    batch: dict[int, bytes] = {}
    size = 0
    for file in np.flatnonzero(files_that_may_hold(view, list(pattern.words))).tolist():
        check()
        data = view.data(file)
        if all(word in data for word in words):
            batch[file] = data
            size += len(data)
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = {}, 0
    if batch:
        yield batch
