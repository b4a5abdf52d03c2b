"""Tells from a path what a file is for."""

import enum
import re

from whereat.analysis.detection import DATA_LANGUAGES, PROSE_LANGUAGES, language_of


class Role(enum.IntEnum):
    """Most useful first."""

    SOURCE = 0
    DOCS = 1
    EXAMPLE = 2
    TEST = 3
    RELEASE_NOTES = 4
    DATA = 5
    GENERATED = 6


_GENERATED = re.compile(
    r"/(?:node_modules|vendor|vendored|_vendor|third[_-]?party|dist|generated|__generated__|__snapshots__)/"
    r"|(?:[.-]min\.(?:js|css)|\.pb\.\w+|_pb2(?:_grpc)?\.pyi?|\.(?:generated|designer|g)\.\w+|\.lock|\.map"
    r"|-lock\.(?:json|yaml)|/go\.sum)$"
)
_TEST = re.compile(
    r"/(?:[\w.-]*[._-])?(?:tests?|__tests__|testdata|testsuite|selftests|spec|e2e|fixtures|__mocks__)/"
    r"|/(?:test[_-][^/]*|tests?\.\w+|conftest\.py|[^/]*[._-](?:tests?|spec|unittest)\.\w+)$"
)
_CAMEL_TEST = re.compile(r"[a-z0-9](?:Tests?/|(?:Tests?|Spec|Suite)\.(?:java|kt|scala|cs|swift|php|hs)$)")
# Inside a Python package, `test` is what the package offers for testing; its own tests say so by name.
_TEST_KIT = re.compile(r"(?<=\w)/test/(?=\w+\.py$)")
# `com/example` is only the name of a package.
_EXAMPLE = re.compile(
    r"(?<!/com)(?<!/org)/(?:[\w.-]*[._-])?(?:examples?|samples?|demos?|bench|benches|benchmarks?|docs_src)/"
)
_RELEASE_NOTES = re.compile(
    r"/(?:releases|release[_-]?notes|changelogs?|changes|\.changeset|whatsnew|newsfragments)/"
    r"|/(?:change[_-]?log|changes|history|news|releases|release[_-]?notes)(?:[._-][^/]*)?$"
)
_PAGE_OF_A_PROGRAM = re.compile(r"/(?:templates?|jinja2|views|layouts|partials|components|static|src|app)/")
_DOCS_FOLDER = re.compile(r"/(?:docs?|documentation|manual|guides?)/")


def is_prose(path: str) -> bool:
    """Whether `scope=docs` searches the file; `scope=code` searches the others."""
    language = language_of(path)
    if language == "html":
        lowered = "/" + path.lower()
        return not _PAGE_OF_A_PROGRAM.search(lowered) or bool(_DOCS_FOLDER.search(lowered))
    return language in PROSE_LANGUAGES


def role_of(path: str) -> Role:
    lowered = "/" + path.lower()
    if _GENERATED.search(lowered):
        return Role.GENERATED
    if language_of(path) in DATA_LANGUAGES:
        return Role.DATA
    prose = is_prose(path)
    if prose and _RELEASE_NOTES.search(lowered):
        return Role.RELEASE_NOTES
    if prose and _DOCS_FOLDER.search(lowered):
        return Role.DOCS
    if _TEST.search(_TEST_KIT.sub("/", lowered)) or _CAMEL_TEST.search(path):
        return Role.TEST
    if prose:
        return Role.DOCS
    return (
        Role.EXAMPLE if _EXAMPLE.search(lowered) or lowered.startswith(("/doc/", "/docs/")) else Role.SOURCE
    )
