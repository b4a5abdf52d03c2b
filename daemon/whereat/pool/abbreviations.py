"""Finds where one question spells out what another abbreviates, with no table.

A run of words is replaced by a word of the other question that is their initials ("pull request" and "PR"),
the words joined ("python 3" and "python3"), or a numeronym ("kubernetes" and "k8s"). The longest run wins.
"""

from collections.abc import Sequence

from whereat.pool import vocabulary
from whereat.pool.wording import BREAK, Word

_LONGEST_RUN = 6
_GRAMMAR = frozenset({*vocabulary.FILLER, *vocabulary.RELATIONS, *vocabulary.NEGATIONS})


def shortened(question: Sequence[Word], other: Sequence[Word]) -> list[Word]:
    """`question`, with the short forms of `other` in place of the words that they stand for."""
    own, theirs = ({word.stem for word in each} for each in (question, other))
    short = {word.stem: word for word in other if word.stem not in own and not _is_grammar(word)}
    initials = {stem[0] for stem in short}
    result, position = [], 0
    while position < len(question):
        word, length = question[position], 1
        longest = _LONGEST_RUN if word.text[0] in initials else 0
        for end in range(min(len(question), position + longest), position, -1):
            run = question[position:end]
            forms = [form for form in _short_forms(run, theirs) if form in short]
            if forms:
                word, length = short[forms[0]], len(run)
                break
        result.append(word)
        position += length
    return result


def _is_grammar(word: Word) -> bool:
    return (word.stem,) in _GRAMMAR


def _short_forms(run: Sequence[Word], theirs: set[str]) -> list[str]:
    texts = [word.text for word in run]
    shared = [word.stem in theirs for word in run if not _is_grammar(word)]
    if _is_grammar(run[0]) or BREAK in texts or all(shared):
        return []
    if len(run) == 1:
        return [f"{texts[0][0]}{len(texts[0]) - 2}{texts[0][-1]}"] if len(texts[0]) > 6 else []
    # "python 3" is "python3", but "1 2" is not "12".
    forms = ["".join(texts)] if texts[0].isalpha() else []
    if all(text.isalpha() for text in texts) and not _is_grammar(run[-1]) and not any(shared):
        initials = ("".join(t[0] for t in texts), "".join(w.text[0] for w in run if not _is_grammar(w)))
        # An abbreviation with a known meaning has no other: "ts" is not "test suite".
        forms += [form for form in initials if (form,) not in vocabulary.ALIASES]
    return [vocabulary.stem(form) for form in forms]
