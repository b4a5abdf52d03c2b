"""Decides whether two questions have one answer. In doubt they do not: a wrong hit is worse than a miss.

Vectors cannot tell "string to int" from "int to string", so the questions are compared term by term.
Abbreviations are made alike, and each term is paired with the same term or a synonym in the other question.
Only general words, such as "use", may be left over, and only on one side. The pairs must then agree in
direction, in what is negated, and in which word each number follows.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from whereat.pool import wording
from whereat.pool.abbreviations import shortened
from whereat.pool.vocabulary import FILLER
from whereat.pool.wording import BREAK, NEGATION, PURPOSE, Term, Word

# Longer than this is pasted code or a log, where order is everything.
_MOST_WORDS = 60
_SYMMETRIC = ("and", "or", "vs", "versus")
_DIRECTIONS = {"to", "from"}

_Pairs = list[tuple[Term, Term]]


@dataclass(frozen=True)
class Comparison:
    objection: str = ""  # Why the questions differ. Empty if they agree.
    loose_words: int = 0  # If they agree: the pairs of synonyms, and the general words that only one has.


def compare(asked: str, pooled: str) -> Comparison:
    ours, theirs = wording.words(asked), wording.words(pooled)
    if max(len(ours), len(theirs)) > _MOST_WORDS:
        return Comparison("too long to compare")
    ours = shortened(ours, theirs)
    theirs = shortened(theirs, ours)
    a, b = wording.parse(ours), wording.parse(theirs)
    if a.intent and b.intent and a.intent != b.intent:
        return Comparison(f"asks {b.intent}, not {a.intent}")

    pairs, only_a, only_b = _align(a.terms, b.terms)
    extra = only_a + only_b
    # A general word may be left out, but one in place of another is a difference: "get" and "set".
    if (only_a and only_b) or not all(term.concept.general for term in extra):
        return Comparison("differs in " + ", ".join(dict.fromkeys(term.text for term in extra)))
    if all(x.concept.general for x, _ in pairs):
        return Comparison("too general to compare")
    if extra and any(term.role in _DIRECTIONS for term in extra):
        return Comparison("differs in direction")
    if _transposed(ours, theirs) or _reversed(pairs, a.terms, b.terms):
        return Comparison("differs in direction")
    if _negation_moved(pairs):
        return Comparison("differs in what is negated")
    if _numbers(a.terms) != _numbers(b.terms):
        return Comparison("differs in what its numbers belong to")
    loose_words = len(extra) + sum(x.key != y.key for x, y in pairs)
    # Among bare keywords every word is a choice: "apt update" and "apt upgrade", "sumif" and "sumifs".
    if not (a.is_sentence or b.is_sentence) and (loose_words or _inflected(ours, theirs)):
        return Comparison("differs in a keyword")
    return Comparison(loose_words=loose_words)


def _align(ours: list[Term], theirs: list[Term]) -> tuple[_Pairs, list[Term], list[Term]]:
    """Each term with its counterpart, and the terms of each side that have none."""
    pairs: _Pairs = []
    only_a, only_b = list(ours), list(theirs)
    for agree in (_same, _synonymous):
        for x in list(only_a):
            if y := next((y for y in only_b if agree(x, y)), None):
                pairs.append((x, y))
                only_a.remove(x)
                only_b.remove(y)
    # Saying a word twice adds nothing, unless it is a negation or a number.
    repeatable = {x.key for x, y in pairs if x.key == y.key != NEGATION and x.key.isalpha()}
    only_a, only_b = ([term for term in side if term.key not in repeatable] for side in (only_a, only_b))
    return pairs, only_a, only_b


def _same(x: Term, y: Term) -> bool:
    if x.key != y.key:
        return False
    if x.literal and y.literal:
        return x.text == y.text
    return not (x.literal or y.literal) or x.text.removesuffix("s") == y.text.removesuffix("s")


def _synonymous(x: Term, y: Term) -> bool:
    # Straight after the same word, they are likely its commands or members: "docker stop", "docker kill".
    return bool(x.concept.synsets & y.concept.synsets) and not (x.previous and x.previous == y.previous)


def _inflected(ours: Sequence[Word], theirs: Sequence[Word]) -> bool:
    """Whether the ending of one word is all that differs."""
    if [word.stem for word in ours] != [word.stem for word in theirs]:
        return False
    return sum(x.text != y.text for x, y in zip(ours, theirs, strict=True)) == 1


def _transposed(ours: Sequence[Word], theirs: Sequence[Word]) -> bool:
    """Whether two parts changed places around a third, in any language: "A calls B" and "B calls A"."""
    a, b = (
        " ".join(word.stem for word in side if word.literal or (word.stem,) not in FILLER).strip(" ,").split()
        for side in (ours, theirs)
    )
    if a == b or sorted(a) != sorted(b):
        return False
    if not "".join(a).isascii():
        return True
    differing = [n for n, (x, y) in enumerate(zip(a, b, strict=True)) if x != y]
    a, b = (side[differing[0] : differing[-1] + 1] for side in (a, b))
    return any(
        b == a[end:] + a[start:end] + a[:start] and not {BREAK, *_SYMMETRIC} & set(a[start:end])
        for start, end in itertools.combinations(range(1, len(a)), 2)
    )


def _reversed(pairs: _Pairs, ours: list[Term], theirs: list[Term]) -> bool:
    """Whether a relation points the other way, as in "from A" and "to A", or "A in B" and "B in A"."""
    # A word on both sides of a relation says nothing of its direction: "OpenCV image to PIL image".
    our_keys, their_keys = ([term.key for term in side] for side in (ours, theirs))
    single = [(x, y) for x, y in pairs if our_keys.count(x.key) == their_keys.count(y.key) == 1]
    if any({x.role, y.role} == _DIRECTIONS for x, y in single if not x.previous or not y.previous):
        return True
    for (x1, y1), (x2, y2) in itertools.permutations(single, 2):
        swapped = _governs(x1, x2) and _governs(y2, y1) and x1.role != y1.role and x2.role != y2.role
        if swapped and {x2.role, y1.role} != _DIRECTIONS:
            return True
    return _contradicts(single, ours, theirs) or _contradicts([(y, x) for x, y in single], theirs, ours)


def _governs(head: Term, dependent: Term) -> bool:
    return head.clause < dependent.clause and dependent.role not in ("", PURPOSE)


def _contradicts(pairs: _Pairs, sentence: list[Term], keywords: list[Term]) -> bool:
    """Whether bare keywords put a destination before its source: "string to int" and "int string"."""
    counterpart = dict(pairs)
    for source, target in itertools.pairwise(term for term in sentence if term in counterpart):
        x, y = counterpart[source], counterpart[target]
        directed = target.role == "to" and source.clause < target.clause
        if directed and y.role != "to" and x.role != "from" and keywords.index(y) == keywords.index(x) - 1:
            return True
    return False


def _negation_moved(pairs: _Pairs) -> bool:
    return any(
        (x.previous == NEGATION and y.role != NEGATION) or (y.previous == NEGATION and x.role != NEGATION)
        for x, y in pairs
    )


def _numbers(terms: list[Term]) -> dict[str, list[str]]:
    """Where there are several numbers, those that follow each word."""
    owned: dict[str, list[str]] = {}
    owner = ""
    for term in terms:
        if term.key[0].isdigit():
            owned.setdefault(owner, []).append(term.key)
        else:
            owner = term.key
    return owned if sum(map(len, owned.values())) > 1 else {}
