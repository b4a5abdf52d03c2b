"""Says what to type where `whereat grep` failed because `-C`, `-l` or `-n` was meant as grep means it."""

import itertools
import os
import re
import shlex

from whereat.protocol.errors import WhereatError

# Flags that take no value in grep, run together, and perhaps a `-C` with its number after them.
_FLAGS = re.compile(r"-(?=.)([rREFiwcln]*)(?:C(\d*))?")
_ABOUT_LANGUAGE = ("argument -l/", "There is no language", "the following arguments are required")
_MEANINGS = {
    "C": "-C takes a folder to run in",
    "l": "-l takes a language",
    "n": "-n takes a limit, and lines are always numbered",
}


def explained(error: WhereatError, before: list[str], after: list[str]) -> WhereatError:
    """The error, with the command that was meant as its hint. `before` and `after` surround `grep`."""
    end = after.index("--") if "--" in after else len(after)
    words: list[str] = []
    mistaken: set[str] = set()
    for word, following in itertools.pairwise([*after[:end], ""]):
        if not (match := _FLAGS.fullmatch(word)):
            words.append(word)
            continue
        flags, lines = match.groups()
        numbered = "n" in flags and not (word.endswith("n") and following.isdecimal())
        taken = {
            "C": lines is not None
            and (lines or following).isdecimal()
            and not os.path.isdir(lines or following),
            "l": "l" in flags and (numbered or error.message.startswith(_ABOUT_LANGUAGE)),
            "n": numbered,
        }
        mistaken |= {flag for flag in taken if taken[flag]}
        kept = "".join(flag for flag in flags if not taken.get(flag))
        if lines is not None and not taken["C"]:
            kept += "C" + lines
        if taken["l"]:
            words.append("--files-with-matches")
        if kept:
            words.append("-" + kept)
        if taken["C"]:
            words += filter(None, ("--context", lines))
    if not mistaken:
        return error
    meanings = "; ".join(_MEANINGS[flag] for flag in sorted(mistaken))
    command = shlex.join(["whereat", *before, "grep", *words, *after[end:]])
    return WhereatError(
        "bad_request", error.message, f"Here {meanings}. For what grep does, type: {command}\n{error.hint}"
    )
