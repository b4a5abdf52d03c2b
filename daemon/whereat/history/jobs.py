"""What a worker does with old blobs, since a grammar may crash or hang on any of them."""

import contextlib
import signal
from collections.abc import Iterator

from whereat.analysis import layout
from whereat.analysis.decoding import decode
from whereat.analysis.outlining import symbols_of

Lines = tuple[str, int, int]  # A whole text, and a first and a last line of it.


def decoded(data: bytes, encoding: str) -> str:
    return decode(data, encoding).text


def symbols(text: str, language: str, seconds: float) -> list[tuple[str | int, ...]]:
    """Without their docs, which history does not show."""
    with _limited_to(seconds):
        return [tuple(each._replace(doc="")) for each in symbols_of(text, language)]


def same_shape(old: Lines, new: Lines, language: str, seconds: float) -> bool:
    with _limited_to(seconds):
        return layout.shape(old[0], language, *old[1:]) == layout.shape(new[0], language, *new[1:])


@contextlib.contextmanager
def _limited_to(seconds: float) -> Iterator[None]:
    """The process ends after so much CPU time."""
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
