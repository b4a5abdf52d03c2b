"""What a user types to find a symbol, and how well a name fits it."""

import enum
import itertools
import re
import unicodedata
from functools import cached_property

from rapidfuzz.distance import OSA

from whereat.store.name_list import fold

_QUALIFIER_END = re.compile(r"::|->|[.#:/\\]")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+[a-z]*")
_MOST_HUMPS = 16


class Tier(enum.IntEnum):
    """How a name fits, best first."""

    EXACT = 0
    PREFIX = 1
    HUMPS = 2  # `CPK`, `ComPriKey` or `get_o_c`: each piece starts a word of the name.
    WORDS = 3  # Inside the name, from the start of a word.
    SUBSTRING = 4
    INITIALS = 5  # `cpk`, `getorcreate`: humps that the query does not mark.
    TYPO = 6


def words_of(name: str) -> list[str]:
    """A name's words, folded: `HTTPResponse2xx` has `http`, `response` and `2xx`."""
    if name.isascii():
        return " ".join(_WORD.findall(name)).lower().split()
    name = unicodedata.normalize("NFC", name)
    shape = "".join("A" if c.isupper() else "0" if c.isdigit() else "a" if c.isalpha() else " " for c in name)
    return [fold(name[word.start() : word.end()]) for word in _WORD.finditer(shape)]


class NameQuery:
    """A name, or a part of one, and the names before it if it is qualified."""

    def __init__(self, typed: str, qualifiers: tuple[str, ...] = ()) -> None:
        self.typed = unicodedata.normalize("NFC", typed)
        self.folded = fold(typed)
        self.qualifiers = qualifiers
        # Shorter names are one edit away from too many others.
        self.max_edits = 0 if len(self.folded) < 4 else 1 if len(self.folded) < 8 else 2

    @cached_property
    def qualified(self) -> "NameQuery | None":
        """This query read as `Container.name`, if it can be."""
        *before, name = (part.strip() for part in _QUALIFIER_END.split(self.typed))
        qualifiers = tuple(fold(part) for part in before if part)
        return NameQuery(name, qualifiers) if before and (name or qualifiers) else None

    @cached_property
    def letters(self) -> str:
        """The query with nothing between its words."""
        return "".join(self.pieces)

    @cached_property
    def pieces(self) -> list[str]:
        return words_of(self.typed)

    @cached_property
    def is_capitals(self) -> bool:
        return self.typed.isupper() and self.typed.isalnum() and 1 < len(self.typed) <= _MOST_HUMPS

    @cached_property
    def marks_humps(self) -> bool:
        return len(self.pieces) > 1 or self.is_capitals

    def same_case(self, name: str) -> bool:
        return self.typed in (name if name.isascii() else unicodedata.normalize("NFC", name))

    def distance(self, tier: Tier, name: str) -> int | None:
        """How far a name is from the query within a tier, or None if it is not of that tier."""
        if tier is Tier.TYPO:
            edits = OSA.distance(self.folded, fold(name), score_cutoff=self.max_edits)
            return edits if edits <= self.max_edits else None
        if tier in (Tier.HUMPS, Tier.INITIALS):
            return self._skipped_words(name)
        return 0 if self.verbatim_in(name) is tier else None

    def verbatim_in(self, name: str) -> Tier | None:
        """The tier of a name that holds the query as it is, but for case."""
        folded = fold(name)
        if folded.startswith(self.folded):
            return Tier.EXACT if folded == self.folded else Tier.PREFIX
        if self.folded not in folded:
            return None
        words = words_of(name)
        letters, starts = "".join(words), itertools.accumulate(map(len, words), initial=0)
        return Tier.WORDS if any(letters.startswith(self.letters, at) for at in starts) else Tier.SUBSTRING

    def _skipped_words(self, name: str) -> int | None:
        """How many words of a name the query leaves out, if it is made of their starts from the first on."""
        words, letters = words_of(name), self.letters
        # How many letters of the query can be used up, and by how many words at most.
        reached = {0: 0}
        for place, word in enumerate(words):
            following = dict(reached) if place else {}
            for used, count in reached.items():
                size = 0
                while size < len(word) and letters.startswith(word[size], used + size):
                    size += 1
                    following[used + size] = max(following.get(used + size, 0), count + 1)
            reached = following
        return len(words) - reached[len(letters)] if len(letters) in reached else None

    def distance_to(self, container: str, path: str) -> int | None:
        """How many qualifiers name a symbol's module and not its containers; None if they name neither."""
        wanted, around = list(self.qualifiers), _QUALIFIER_END.split(fold(container))
        if wanted and container and wanted[-1] not in around:
            return None
        for name in reversed(around):
            if wanted and wanted[-1] == name:
                wanted.pop()
        folders = iter(_QUALIFIER_END.split(fold(path).replace("-", "_")))
        return len(wanted) if all(name.replace("-", "_") in folders for name in wanted) else None
