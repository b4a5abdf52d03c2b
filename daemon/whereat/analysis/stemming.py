"""Snowball's English stemmer: in C where there is a wheel of it, and otherwise the same rules in Python."""

import sys
from collections.abc import Callable

stem_english: Callable[[str], str]

if sys.version_info < (3, 15):
    import Stemmer

    # It holds the GIL and has no cache, so threads can share it.
    stem_english = Stemmer.Stemmer("english", 0).stemWord
else:
    from snowballstemmer.english_stemmer import EnglishStemmer

    def stem_english(word: str) -> str:
        return str(EnglishStemmer().stemWord(word))
