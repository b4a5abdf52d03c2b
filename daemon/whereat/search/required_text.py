"""Tells what text every match of a pattern must hold, and which files may therefore hold a match."""

import re
import unicodedata
from collections.abc import Iterator

import numpy as np

from whereat.store.arrays import Mask
from whereat.store.view import View

# All of a list is needed: each string, and one choice of each tuple.
Needs = list["str | tuple[Needs, ...]"]

_MOST_TRIGRAMS = 48
_MOST_CHOICES = 32
_DEEPEST = 20

_TOKEN = re.compile(
    r"""(?P<flags>\(\?[a-zA-Z-]*\))
      | (?P<open>\((?:\?(?:P?<[^>]*>|[a-zA-Z-]*:))?)
      | (?P<close>\)) | (?P<bar>\|)
      | (?P<optional>(?:[*?]|\{0+(?:,\d*)?\})\??)
      | (?P<repeated>(?:\+|\{\d+(?:,\d*)?\})\??)
      | (?P<unknown>[.^$] | \[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]
            | \\(?:[pPx]\{[^}]*\}|[pP].|x..|\d+|[a-zA-Z]))
      | \\?(?P<literal>.)""",
    re.X | re.S,
)


def needs_of(regex: str) -> Needs:
    """What a valid RE2 pattern with no `\\Q` needs. It may say less than is true, and never more."""
    tokens = ((token.lastgroup or "", token[token.lastgroup or 0]) for token in _TOKEN.finditer(regex))
    try:
        return _group(tokens, 0)
    except RecursionError:
        return []


def _group(tokens: Iterator[tuple[str, str]], depth: int) -> Needs:
    # An atom is a character, a group's needs, or `[]` for what is unknown.
    choices: list[list[str | Needs]] = [[]]
    for kind, text in tokens:
        atoms = choices[-1]
        if kind == "close":
            break
        if kind == "bar":
            choices.append([])
        elif kind == "open":
            atoms.append(_group(tokens, depth + 1))
        elif kind == "literal":
            atoms.append(text)
        elif kind == "unknown":
            atoms.append([])
        elif kind == "optional":
            atoms[-1:] = [[]]
        elif kind == "repeated" and atoms and isinstance(atoms[-1], str):
            # Kept as one atom, in case another operator follows: `a+(?i)*` may match nothing.
            atoms[-1] = [atoms[-1]]
    needs = [_sequence(atoms) for atoms in choices]
    if len(needs) > _MOST_CHOICES or depth > _DEEPEST or not all(needs):
        return []
    return needs[0] if len(needs) == 1 else [tuple(needs)]


def _sequence(atoms: list[str | Needs]) -> Needs:
    needs: Needs = []
    run = ""
    for atom in [*atoms, []]:
        if isinstance(atom, str):
            run += atom
        else:
            needs += [run, *atom] if run else atom
            run = ""
    return needs


def files_that_may_hold(view: View, needs: Needs, ignore_case: bool = False) -> Mask:
    literals = [need for need in needs if isinstance(need, str)]
    trigrams = [*dict.fromkeys(t for literal in literals for t in _trigrams(literal, ignore_case))]
    # Each trigram costs a look-up, and those of a long text say little more than some of them.
    step = -(-len(trigrams) // _MOST_TRIGRAMS)
    files = view.files_with(trigrams[::-step]) if trigrams else view.present
    for need in needs:
        if isinstance(need, tuple):
            files = files & np.any([files_that_may_hold(view, one, ignore_case) for one in need], axis=0)
    return files


def _trigrams(literal: str, ignore_case: bool) -> Iterator[str]:
    for start in range(len(literal) - 2):
        trigram = literal[start : start + 3]
        # SQLite's table of cases is older than RE2's: beyond ASCII, only letters that have no case are safe.
        safe = not ignore_case or all(c.isascii() or unicodedata.category(c) == "Lo" for c in trigram)
        if safe and "\0" not in trigram:
            yield trigram
