"""Tells from a path what a file is for."""

import enum
import functools
import re
from typing import NamedTuple

from whereat.analysis.detection import DATA_LANGUAGES, PROSE_LANGUAGES, language_of
from whereat.analysis.languages import LANGUAGES


class Role(enum.IntEnum):
    """Most useful first."""

    SOURCE = 0
    DOCS = 1
    EXAMPLE = 2
    TEST = 3
    RELEASE_NOTES = 4
    DATA = 5
    GENERATED = 6


class _Folder(NamedTuple):
    generated: bool
    tests: bool
    examples: bool
    release_notes: bool
    docs: bool
    pages_of_a_program: bool


_FOLDERS = [
    re.compile(pattern, re.I)
    for pattern in (
        r"/(?:node_modules|_?vendor|vendored|third[_-]?party|dist|generated|__generated__|__snapshots__)/",
        r"[/._-](?:tests?|testdata|testsuite|selftests|e2e)/|/(?:spec|fixtures|__tests__|__mocks__)/"
        r"|(?-i:[a-z0-9]Tests?/)",
        # `com/example` is only the name of a package.
        r"(?<!/com)(?<!/org)[/._-](?:examples?|samples?|demos?|bench|benches|benchmarks?|docs_src)/|^/docs?/",
        r"/(?:releases|release[_-]?notes|changelogs?|changes|\.changeset|whatsnew|newsfragments)/",
        r"/(?:docs?|documentation|manual|guides?)/",
        r"/(?:templates?|jinja2|views|layouts|partials|components|static|src|app)/",
    )
]
_GENERATED = re.compile(
    r"[._-](?:min\.(?:js|css)|pb\.\w+|pb2(?:_grpc)?\.pyi?|(?:generated|[dD]esigner)\.\w+|lock\.(?:json|yaml))$"
    r"|\.(?:lock|map|sum|g\.\w+)$"
)
_TEST = re.compile(
    r"^(?:test[_-]|tests?\.\w+$|conftest\.py$)|[._-](?:tests?|spec|unittest)\.\w+$"
    r"|(?:Tests?|Spec|Suite)\.(?:java|kt|scala|cs|swift|php|hs|m|ps1|groovy)$"
)
_FIXTURE_OR_LOCK = re.compile(
    r"(?:^|[/._-])(?:fixtures?|testdata|cassettes)[/._]|shrinkwrap\.\w+$|(?:^|/)pylock\.|[.-]lock\.\w+$", re.I
)
_RELEASE_NOTES = re.compile(
    r"(?:change[_-]?log|changes|history|news|releases|release[_-]?notes)(?![^._-])", re.I
)
_ABOUT_THE_PROJECT = re.compile(
    r"(?:^|/)(?:\.(?:github|gitlab|claude|cursor|codex|windsurf|clinerules|agents|kiro|junie)/|blog/|_posts/"
    r"|(?:agents?|claude|gemini|skill|contributing|code[_-]of[_-]conduct|security|licen[sc]e|copying|authors"
    r"|llms(?:-full)?)(?:\.(?:md|rst|txt))?$|\.\w+rules$)",
    re.I,
)


def is_about_the_project(path: str) -> bool:
    """Whether it is about the project and not the product, as agents' instructions or a blog are."""
    return bool(_ABOUT_THE_PROJECT.search(path)) and (is_prose(path) or language_of(path) not in LANGUAGES)


def is_prose(path: str) -> bool:
    """Whether `scope=docs` searches the file; `scope=code` searches the others."""
    language = language_of(path)
    if language == "html":
        folder = _folder(path.rpartition("/")[0])
        return folder.docs or not folder.pages_of_a_program
    return language in PROSE_LANGUAGES


@functools.lru_cache(1 << 14)
def is_maintained(path: str) -> bool:
    """Whether a configuration file is neither a tool's output, such as a lock file, nor a test's data."""
    above, _, name = path.rpartition("/")
    is_fixture = _folder(above).tests and language_of(name) not in ("make", "docker")
    return not (is_fixture or _FIXTURE_OR_LOCK.search(path) or role_of(path) is Role.GENERATED)


@functools.lru_cache(1 << 17)
def role_of(path: str, written: bool = False) -> Role:
    """`written` says that the file is not generated, whatever its path suggests."""
    above, _, name = path.rpartition("/")
    language = language_of(name)
    # Inside a Python package, `test` is what the package offers for testing; its own tests say so by name.
    folder = _folder(above.removesuffix("/test") if language == "python" else above)
    if not written and (folder.generated or _GENERATED.search(name)):
        return Role.GENERATED
    if language in DATA_LANGUAGES:
        return Role.DATA
    if language in PROSE_LANGUAGES and is_prose(path):
        if folder.release_notes or _RELEASE_NOTES.match(name):
            return Role.RELEASE_NOTES
        return Role.TEST if folder.tests and not folder.docs else Role.DOCS
    if folder.tests or _TEST.search(name):
        return Role.TEST
    return Role.EXAMPLE if folder.examples else Role.SOURCE


@functools.lru_cache(1 << 14)
def _folder(folder: str) -> _Folder:
    return _Folder(*(bool(pattern.search(f"/{folder}/")) for pattern in _FOLDERS))
