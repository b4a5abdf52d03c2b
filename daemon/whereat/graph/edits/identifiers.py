"""What each language allows as a name, and which names it gives a meaning: its `identifiers.toml`."""

import functools
import re
import tomllib
from dataclasses import dataclass

import msgspec

from whereat.analysis.languages import FOLDER, LANGUAGES

_SIGIL = re.compile(r"[@$#]*")


@dataclass(frozen=True, kw_only=True)
class Identifiers:
    reserved: str = ""  # The keywords, between spaces.
    implicit: str = ""  # The names that the language or its library calls by itself.
    entry_kinds: str = ""  # The kinds of definitions that take effect though nothing names them.
    letters: str = ""  # What a name may hold besides letters, digits and `_`.
    endings: str = ""  # What it may end in besides.
    has_sigils: bool = False  # Whether a leading `@`, `#` or `$` says what sort of thing a name is.
    case_matters: bool = False  # Whether a leading capital does.
    capitals_export: bool = False
    keyword_arguments: bool = False
    file_named_after_type: bool = False
    # A pattern for the text before a definition's name, and the name, if only its own package can use it.
    private: str = ""


@functools.cache
def of_language(language: str) -> Identifiers:
    for name in (language, LANGUAGES[language].family):
        if (file := FOLDER / name / "identifiers.toml").exists():
            return msgspec.convert(tomllib.loads(file.read_text("utf-8")), Identifiers)
    return Identifiers()


def objection(language: str, old: str, new: str) -> str:
    """Why a name cannot take another's place, in words that follow it. Empty if it can."""
    rules = of_language(language)
    old_bare, bare = (_SIGIL.sub("", name, 1) if rules.has_sigils else name for name in (old, new))
    if (sigil := old.removesuffix(old_bare)) != new.removesuffix(bare) and "$" not in rules.letters:
        return f"must start with `{sigil}`, as `{old}` does" if sigil else f"is not a name in {language}"
    if old.startswith("#") != new.startswith("#") or new.startswith("@") > old.startswith("@"):
        return f"is not the same sort of name as `{old}`"
    stem = bare[:-1] if bare.endswith(tuple(rules.endings)) else bare
    if not (stem[:1] + "".join("_" if each in rules.letters else each for each in stem[1:])).isidentifier():
        return f"is not a name in {language}"
    if new in rules.reserved.split():
        return f"is a keyword in {language}"
    if rules.case_matters and old_bare[:1].isupper() != bare[:1].isupper():
        return f"must start in the same case as `{old}`, which has a meaning in {language}"
    return ""


def is_implicit(language: str, name: str) -> bool:
    """Whether the name is the language's, as a constructor's or an operator's is."""
    rules = of_language(language)
    is_special = name.startswith("__") and name.endswith("__")
    is_operator = not re.match(r"[@$#]*\w", name) or bool(re.match(r"operator\b.", name))
    return is_special or is_operator or name in rules.implicit.split()
