"""What is indexed of a commit: the terms of its message, paths and hunks, and the text that is embedded."""

import re
import zlib
from collections import Counter
from collections.abc import Sequence

from whereat.analysis.detection import language_of
from whereat.analysis.languages import LANGUAGES
from whereat.analysis.terms import count_terms, terms

# Raise it whenever the same commit would get other terms or another card. The store is then made anew.
VERSION = 1

_LONGEST_BODY = 4000
_LONGEST_CARD = 300
# A commit that changes more is about none of them in particular.
_MOST_PATHS = _MOST_NAMES = 100

_TRAILER = re.compile(r"^(?:[\w-]+-by|cc|change-id|git-svn-id|link):.*|https?://\S+", re.I | re.M)
_NUMBERS = re.compile(r"#\d+|\b[0-9a-f]{12,}\b")
_KEYWORDS = "def|defp|class|function|func|fn|fun|struct|enum|trait|interface|impl|module|object|type"
_HUNK = re.compile(rb"\n@@ [^@\n]*@@ ?([^\n]*)((?:\n[-+\\][^\n]*)*+)")
_NAME_IN_HEADER = re.compile(rf"\b(?:{_KEYWORDS}) +(?:\([^)]*\) *)?([\w$.]+)|([\w$]+) *[(=]".encode())
_DEFINED = re.compile(rf"\n[-+][ \t]*(?:[a-z]+ ){{0,3}}(?:{_KEYWORDS}) +(?:\([^)\n]*\) *)?([\w$.]+)".encode())
_SEPARATORS = bytes(b if b > 127 or chr(b).isalnum() or b == ord("_") else 32 for b in range(256))

# Git knows the headers of some languages' definitions. The others get the pattern here.
_DRIVERS = {"go": "golang", "c": "cpp"} | {
    name: name
    for name in ("bash", "cpp", "csharp", "elixir", "java", "kotlin", "php", "python", "ruby", "rust")
}
_HEADER_PATTERN = "\n".join(
    (
        "!^[ \t]*(if|for|while|switch|catch|return|else)[ (]",
        f"^[ \t]*(([a-z]+ )*({_KEYWORDS}) .*)$",
        r"^[ \t]*(([a-z]+ )*[A-Za-z_$][A-Za-z0-9_$]*( = (async )?)?\(.*\{)$".replace(r"\t", "\t"),
    )
)


def subject_and_body(message: str) -> tuple[str, str]:
    """As git has them: the subject is the first paragraph, on one line."""
    subject, _, body = message.replace("\r\n", "\n").strip().partition("\n\n")
    return " ".join(subject.split("\n")), body.strip("\n")


def message_terms(message: str) -> tuple[Counter[str], Counter[str]]:
    """Those of the subject, and those of the body without its sign-offs and links."""
    subject, body = subject_and_body(message[:_LONGEST_BODY])
    return count_terms(subject), count_terms(_TRAILER.sub("", body))


def path_terms(paths: Sequence[str]) -> Counter[str]:
    """Each term once, however many of the paths have it."""
    return Counter(set(terms(" ".join(paths[:_MOST_PATHS]))))


def card(message: str) -> str:
    plain = _NUMBERS.sub("", _TRAILER.sub("", message[:_LONGEST_BODY]))
    return " ".join(plain.split())[:_LONGEST_CARD]


def attributes() -> str:
    """A file of git attributes under which only code is compared, each language with its own hunk headers."""
    names = (
        (pattern, language)
        for language, row in LANGUAGES.items()
        for pattern in (*(f"*.{each.lstrip('.')}" for each in row.extensions), *row.filenames)
        if language_of(pattern) == language
    )
    return "* -diff\n" + "".join(f"{name} diff={_DRIVERS.get(each, 'whereat')}\n" for name, each in names)


def diff_settings(attributes_file: str) -> list[str]:
    return [f"core.attributesFile={attributes_file}", f"diff.whereat.xfuncname={_HEADER_PATTERN}"]


def hunk_names(patch: bytes) -> tuple[Counter[str], bytes]:
    """The terms of the definitions that a patch touches, and the marks of the words that it takes out.

    A word is taken out if some hunk leaves fewer of it than it found.
    """
    names: dict[bytes, None] = {}
    removed: set[bytes] = set()
    for header, lines in _HUNK.findall(patch):
        if named := _NAME_IN_HEADER.search(header):
            names[named[1] or named[2]] = None
        names.update(dict.fromkeys(_DEFINED.findall(lines)))
        # With no context, all removed lines come before the first added one.
        before, _, after = lines.partition(b"\n+")
        if before:
            left = Counter(after.translate(_SEPARATORS).split())
            had = Counter(before.translate(_SEPARATORS).split())
            removed.update(word for word, count in had.items() if count > left[word])
    text = b" ".join(list(names)[:_MOST_NAMES]).decode(errors="replace")
    return count_terms(text), b"".join(map(_mark, removed))


def marks(name: str) -> list[bytes]:
    """What `hunk_names` gives for the words of a name. A mark is a hash, so a match needs confirming."""
    return list(map(_mark, name.encode(errors="replace").translate(_SEPARATORS).split()))


def _mark(word: bytes) -> bytes:
    return zlib.crc32(word).to_bytes(4)
