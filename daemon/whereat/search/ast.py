"""Finds code by an ast-grep pattern. Only files that hold the pattern's names are parsed, and by workers."""

import heapq
import itertools
from collections.abc import Callable, Iterator
from typing import Any, Protocol, TypeVar

import numpy as np

from whereat.analysis.detection import languages_named
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.lookup import AstHit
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


def compile_patterns(text: str, name: str | None, run: Run) -> list[AstPattern]:
    """The pattern in each dialect of a language in which it is code: `<b>$X</b>` is only TSX."""
    languages = [language for language in languages_named(name or "") if language in ast_pattern.LANGUAGES]
    if not languages:
        raise WhereatError(
            "bad_request",
            f"Patterns cannot be written in `{name[:100]}`." if name else "The pattern needs a language.",
            f"Give `language` (`--lang`) one of: {', '.join(sorted(ast_pattern.LANGUAGES))}.",
        )
    patterns, refusals = [], []
    for language in languages:
        try:
            patterns.append(run(ast_pattern.parse, text.encode(errors="replace").decode(), language))
        except WhereatError as error:
            if error.code != "bad_request":
                raise
            refusals.append(error)
    if not patterns:
        raise refusals[0]
    return patterns


def find_code(
    view: View, patterns: list[AstPattern], most: int, run: Run, check: Callable[[], None]
) -> Iterator[AstHit]:
    """The first `most` matches, by path and position, of each pattern in the files of its own language."""
    by_language = (
        _matches(view.filtered((), pattern.container or pattern.language), pattern, most, run, check)
        for pattern in patterns
    )
    return itertools.islice(heapq.merge(*by_language, key=lambda hit: hit["path"]), most)


def _matches(
    view: View, pattern: AstPattern, most: int, run: Run, check: Callable[[], None]
) -> Iterator[AstHit]:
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
