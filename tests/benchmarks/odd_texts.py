"""Looks for texts on which a language's patterns take more than linear time.

    python -m tests.benchmarks.odd_texts [LANGUAGE ...]

Each text repeats one piece of punctuation, or a keyword of the language's own regexes, and closes nothing.
It is analysed at two sizes. The output has those whose time grew twice as fast as their size.
"""

import re
import sys
import time

from whereat.analysis.languages import LANGUAGES
from whereat.analysis.syntax import structure

SMALL, GROWTH = 6000, 8
# Below this many seconds, a small text cannot be hiding much that is quadratic.
SUSPECT = 0.012
PIECES = [
    *" \na({[<\"'`\\%-$#",
    *(
        " \n",
        "a ",
        "a\n",
        "A ",
        "A\n",
        "a.",
        "a,",
        "a<",
        "a(",
        "a()",
        "a::",
        "a=",
        "a = ",
        "a-",
        "a:",
        "a;",
        "{}",
    ),
    *('"""', "'''", "${", '"${', "/*", "(*", "@a ", "@a\n", "$a$ ", ", a<b", "{a|", 'r"(', "<<A;\n", "%{\n"),
    *("^a ", '"a" ', "[a ", "a [] ", "= A ", "| A\n"),
]
HEADS = {"sql": ("create ",), "clojure": ("(def",), "elisp": ("(def",), "erlang": ("-",)}


def odd_texts(language):
    """Each one's start, and the piece that is repeated after it."""
    regexes = (
        re.sub(r"\\[a-zA-Z]|\(\?P[<=]\w+", " ", rule.regex) for rule in LANGUAGES[language].patterns.rules
    )
    words = sorted({word for regex in regexes for word in re.findall(r"[a-z]{2,}", regex)[:2]})
    yield from (("", piece) for piece in PIECES)
    for word in (head + word for word in words for head in ("", *HEADS.get(language, ()))):
        yield from (("", f"{word} a{end}") for end in " \n")
        yield from ((f"{word} a", piece) for piece in " \n")


def seconds(language, start, piece, size):
    started = time.process_time()
    structure(start + piece * (size // len(piece)), language)
    return time.process_time() - started


def main():
    count = 0
    for language in sys.argv[1:] or [name for name, row in LANGUAGES.items() if not row.grammar]:
        structure("", language)
        for start, piece in odd_texts(language):
            count += 1
            if (small := seconds(language, start, piece, SMALL)) > SUSPECT:
                large = seconds(language, start, piece, GROWTH * SMALL)
                if large > 2 * GROWTH * small:
                    print(f"{language}: {start!r} + {piece!r}: {small:.2f} s, then {large:.2f} s", flush=True)
    print(f"{count} texts")


if __name__ == "__main__":
    main()
