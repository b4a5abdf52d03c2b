"""Parses a question into words, and the words into terms that each have a role.

The opening words give the intent, such as `how` or `why`. The rest is read from left to right, taking the
longest phrase that the vocabulary knows. Filler is dropped. A relation word such as "to" or "from" starts a
clause, and is the role of the terms in it. A word that is written as code is taken literally.
"""

import functools
import hashlib
import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

from whereat.pool import vocabulary
from whereat.pool.vocabulary import Concept, Phrase

NEGATION = "not"
PURPOSE = "in order to"
BREAK = ","

# `-r` is not `-R`, nor `%m` `%M`, nor `\s` `\S`.
_CASED = r"(?<![\w-])-[A-Za-z]{1,3}\b(?!-)|[%\\][A-Za-z]\b"
_TOKEN = re.compile(
    rf"(?P<code>{_CASED}|(?<![\w-])--?\w[\w-]*|\[\]|\{{\}}|(?<=\s)[?:.]{{1,3}}(?=\s\w)|\?[.:]|(?<=[\s$])\?\?|\$\?)"
    r"|(?P<word>'s\b|(?:(?<![\w.])[.:])?\w+(?:(?:\.|::)\w+)*(?:\+\+|#|!)?)"
    r"|(?P<pause>[,;:.?(){}\[\]–—]|(?<!\S)--?(?!\S))"
    r"|(?P<symbol>[^\w\s\"'`“”‘,;:.?(){}\[\]-]+|->)"
)
_CONTRACTIONS = (
    (r"\bcan't", "cannot"),
    (r"\bwon't", "will not"),
    (r"\b(do|does|did|is|are|was|were|has|have|should|could|would)n'?t\b", r"\1 not"),
    (r"\b(what|where|how|it|there)'s", r"\1 is"),
    (r"\bI'm", "I am"),
    (r"\bI'd", "I would"),
    (r"\bv(?=\d+\b)", ""),
)


@dataclass(frozen=True)
class Word:
    text: str
    literal: bool = False  # written as code: in backticks, called, in camel case or in capitals

    @functools.cached_property
    def stem(self) -> str:
        return vocabulary.stem(self.text)


@dataclass(frozen=True)
class Term:
    """A word or phrase that means something. `role` is the relation that governs its `clause`."""

    text: str
    concept: Concept
    literal: bool
    role: str
    clause: int
    previous: str  # the key of the term just before it, if nothing stands between them

    @property
    def key(self) -> str:
        return self.concept.key


@dataclass(frozen=True)
class ParsedQuestion:
    intent: str
    is_sentence: bool  # as opposed to keywords
    terms: list[Term]


def key(question: str) -> str:
    """The same for questions that differ only in case, spacing and the final stop."""
    pieces = re.split(f"({_CASED})", re.sub(r"(?<=[\w)\"'])(?: ?\?|\?+|\.)$", "", " ".join(question.split())))
    return _digest("".join(piece if n % 2 else piece.casefold() for n, piece in enumerate(pieces)))


def signature(question: str) -> str:
    """The same for questions with the same terms in any order, which finds them with no vector."""
    return _digest(" ".join(sorted({term.key for term in parse(words(question)).terms})))


def asks_for_latest(question: str) -> bool:
    stems = [word.stem for word in words(question)]
    return any(_longest(stems, start, vocabulary.RECENCY) for start in range(len(stems)))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


# One question is compared with each of its candidates.
@functools.lru_cache(64)
def words(question: str) -> Sequence[Word]:
    text = question.replace("’", "'")
    shouted = text.isupper()
    for pattern, expansion in _CONTRACTIONS:
        text = re.sub(pattern, expansion, text, flags=re.IGNORECASE)
    tokens = []
    for token in _TOKEN.finditer(text):
        if token["pause"]:
            tokens.append(Word(BREAK))
        elif word := token["word"]:
            capitals = word.isupper() and not shouted and word != "I" and (len(word) > 1 or token.start() > 0)
            marked = text.startswith("(", token.end()) or text.count("`", 0, token.start()) % 2 == 1
            tokens.append(Word(word.casefold(), capitals or marked or bool(re.search("[a-z][A-Z]", word))))
        else:
            tokens.append(Word(token[0], literal=True))
    return tuple(tokens)


def parse(question: Sequence[Word]) -> ParsedQuestion:
    stems = [word.stem for word in question]
    opening = _longest(stems, 0, vocabulary.INTENTS)
    terms: list[Term] = []
    role, clause, previous, position = "", 0, "", len(opening)
    while position < len(question):
        phrase = _longest(stems, position, vocabulary.PHRASES) or (stems[position],)
        span = question[position : position + len(phrase)]
        position += len(phrase)
        literal = len(span) == 1 and span[0].literal
        after = tuple(stems[position : position + 1])
        grammar = not literal and not (after in vocabulary.CONSTRUCTS and phrase[0] not in ("a", "an", "the"))
        relation = vocabulary.RELATIONS.get(phrase, "") if grammar else ""
        if relation == "to" and after in vocabulary.VERBS:
            relation = PURPOSE
        if phrase in vocabulary.NEGATIONS:
            phrase, relation = (NEGATION,), NEGATION
        concept = vocabulary.concept(phrase)
        if relation or phrase == (BREAK,):
            role, clause, previous = concept.key if relation == "meaningful" else relation, clause + 1, ""
            if relation not in ("meaningful", NEGATION):
                continue
        elif grammar and phrase in vocabulary.FILLER:
            previous = ""
            continue
        if literal:
            concept = replace(concept, synsets=frozenset(), general=False)
        if terms and terms[-1].key == concept.key:
            # A list of lists is not a list, nor Docker in Docker Docker.
            concept = Concept(concept.key + " again", frozenset(), general=False)
        text = " ".join(word.text for word in span)
        terms.append(
            Term(text, concept, literal and phrase not in vocabulary.ALIASES, role, clause, previous)
        )
        previous = concept.key
    is_sentence = bool(opening) or tuple(stems[:1]) in vocabulary.FILLER or stems[:1] == ["where"]
    return ParsedQuestion(vocabulary.INTENTS.get(opening, ""), is_sentence, terms)


def _longest(stems: list[str], start: int, phrases: Container[Phrase]) -> Phrase:
    phrase = tuple(stems[start : start + vocabulary.LONGEST_PHRASE])
    while phrase and phrase not in phrases:
        phrase = phrase[:-1]
    return phrase
