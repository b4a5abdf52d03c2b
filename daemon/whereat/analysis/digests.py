"""A number for each language that changes with all that its analyses depend on, so that stored ones expire.

It is a digest of the grammar's version, the queries and the row, of those of the language's dialects, and of
`analyze.VERSION`, which stands for the code. Languages with no row share one.
"""

import functools
import glob
import hashlib
import sys
from collections.abc import Mapping

import msgspec

from whereat.analysis import analyze
from whereat.analysis.languages import LANGUAGES, Language

NO_GRAMMAR = ""


def digest_of(language: str) -> int:
    return current()[language if language in LANGUAGES else NO_GRAMMAR]


@functools.cache
def current() -> Mapping[str, int]:
    return digests(LANGUAGES, grammar_versions())


def digests(languages: Mapping[str, Language], versions: Mapping[str, str]) -> dict[str, int]:
    inputs = {name: (row, row.query_source(), versions.get(_module(row))) for name, row in languages.items()}
    by_language = {
        name: _digest([inputs[name], *(inputs[dialect] for dialect, _ in row.dialects)])
        for name, row in languages.items()
    }
    # A text has no grammar only for as long as no row claims its language or its shebang.
    return by_language | {NO_GRAMMAR: _digest({name: row.shebangs for name, row in languages.items()})}


def grammar_versions() -> dict[str, str]:
    """By module. An installer's folders are named for them, and `importlib.metadata` would take 40 ms."""
    folders = (
        name for path in sys.path[::-1] for name in glob.iglob("tree_sitter_*.dist-info", root_dir=path)
    )
    installed = dict(name.removesuffix(".dist-info").partition("-")[::2] for name in folders)
    modules = filter(None, map(_module, LANGUAGES.values()))
    return {module: installed.get(module) or _version(module) for module in modules}


def _version(module: str) -> str:
    """Of a grammar that was installed in another way, or is missing, which leaves its files as text."""
    from importlib import metadata

    return next((package.version for package in metadata.distributions(name=module)), "")


def _module(row: Language) -> str:
    return row.grammar.partition(":")[0]


def _digest(inputs: object) -> int:
    """Of 48 bits, which SQLite and any reader of JSON hold exactly."""
    encoded = msgspec.json.encode([analyze.VERSION, inputs], order="deterministic")
    return int.from_bytes(hashlib.sha256(encoded).digest()[:6])
