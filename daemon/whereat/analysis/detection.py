"""Tells a file's language from its name, or from how its text starts."""

import functools
import re

from whereat.analysis.languages import LANGUAGES

_PROSE = {
    "markdown": ".md .markdown .mdown .mkd .qmd .rmd",
    "mdx": ".mdx",
    "rst": ".rst .rest",
    "asciidoc": ".adoc .asciidoc",
    "html": ".html .htm .xhtml",
    "mail": ".eml .mbox",
    "pdf": ".pdf",
    "docx": ".docx",
    "text": ".txt .text .log .org .tex .rdoc .pod .wiki readme license licence copying notice authors "
    "changelog changes news history install contributing todo faq",
}
_DATA = {
    "json": ".json .jsonl .ndjson .geojson .json5 .jsonc .map",
    "xml": ".xml .xsd .plist .kml .resx .xlf",
    "svg": ".svg",
    "csv": ".csv .tsv",
    "gettext": ".po .pot",
    "lock": ".lock go.sum .terraform.lock.hcl",
}
_WITHOUT_GRAMMAR = {
    "yaml": ".yaml .yml",
    "toml": ".toml",
    "ini": ".ini .cfg .conf .properties requirements.txt constraints.txt",
    "css": ".css .scss .sass .less",
    "make": ".mk makefile gnumakefile",
    "cmake": ".cmake cmakelists.txt",
    "docker": ".dockerfile dockerfile containerfile",
}
# As `Dockerfile.dev` and `Makefile.am`.
_WITH_ANY_ENDING = {"dockerfile": "docker", "containerfile": "docker", "makefile": "make"}
PROSE_LANGUAGES = frozenset(_PROSE)
DATA_LANGUAGES = frozenset(_DATA)
# What people call a language, where that is neither its name here nor an extension of its files.
_NICKNAMES = {
    "c#": "csharp",
    "golang": "go",
    "makefile": "make",
    "objective-c": "objc",
    "pwsh": "powershell",
    "node": "javascript",
    "python3": "python",
    "shell": "bash",
    "jupyter": "notebook",
}
# A dialect has a grammar, and so a name, of its own. Whoever asks for the language means the dialect too.
_DIALECTS = {"typescript": ("tsx",), "markdown": ("mdx",), "php": ("blade",)}

_SHEBANG = re.compile(r"#![ \t]*(?:\S*/)?(?:env[ \t]+(?:-\S+[ \t]+|\w+=\S*[ \t]+)*)?([A-Za-z_+-]+)")
_MAIL = re.compile(r"(?:From |(?:From|Return-Path|Received|Delivered-To|Message-ID|MIME-Version): )", re.I)


@functools.cache
def _by_name() -> dict[str, str]:
    tables = _PROSE | _DATA | _WITHOUT_GRAMMAR
    names = {name: language for language, names in tables.items() for name in names.split()}
    for language, row in LANGUAGES.items():
        names |= {"." + extension.lstrip(".").lower(): language for extension in row.extensions}
        names |= {name.lower(): language for name in row.filenames}
    return names


def known_languages() -> list[str]:
    return sorted({*_by_name().values(), *LANGUAGES})


def languages_named(name: str) -> tuple[str, ...]:
    """The languages that a user means by a name, a nickname or an extension, in any case; else none."""
    name = name.lower()
    language = name if name in known_languages() else _NICKNAMES.get(name) or _by_name().get("." + name)
    return (language, *_DIALECTS.get(language, ())) if language else ()


def language_of(path: str) -> str:
    """By name alone; empty if the name does not tell."""
    name = path.rpartition("/")[2].lower()
    names = _by_name()
    stem, dot, last = name.rpartition(".")
    # An extension can have two parts, as `.blade.php` has.
    longer = names.get(name[stem.rfind(".") :]) if "." in stem else None
    by_extension = longer or (names.get(dot + last, "") if dot else "")
    return names.get(name) or by_extension or _WITH_ANY_ENDING.get(stem, "")


def language_in(text: str) -> str:
    """The language of a script with a shebang, or of mail; else empty."""
    head = text[:4096]
    if shebang := _SHEBANG.match(head):
        for language, row in LANGUAGES.items():
            if any(shebang[1] == program.rstrip("0123456789.") for program in row.shebangs):
                return language
    return "mail" if _MAIL.match(head) and "\nSubject:" in head else ""
