"""Matches paths against globs that read as the lines of a .gitignore."""

import re
import unicodedata
from collections.abc import Iterable

import pathspec


class Globs:
    def __init__(self, lines: Iterable[str]) -> None:
        """Raises ValueError for a malformed glob."""
        try:
            plain = list(map(_plain, lines))
            self._spec = pathspec.PathSpec.from_lines("gitignore", plain) if plain else None
        except re.error as error:
            raise ValueError(str(error)) from error

    def match(self, path: str) -> bool:
        return self._spec is not None and self._spec.match_file(_plain(path))

    def verdict(self, path: str) -> bool | None:
        """False where a `!` line has the last word, and None where no line matches."""
        return None if self._spec is None else self._spec.check_file(_plain(path)).include


def is_well_formed(glob: str) -> bool:
    try:
        Globs([glob])
    except ValueError:
        return False
    return True


def _plain(text: str) -> str:
    """One form for accents, and nothing that is not UTF-8, which the regex engine would refuse."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.encode(errors="replace").decode())
