"""The methods about dependencies, impact and differences."""

from dataclasses import dataclass
from typing import Literal, NotRequired, TypedDict

from whereat.protocol.requests.base import MAX_QUERY_LENGTH, LibrariesRequest, ViewRequest, between, parameter
from whereat.protocol.results import Hit, MaybeSymbolHit, Page, WithPath
from whereat.protocol.sharing import Local, Shared

MAX_DEPTH = 20

Direction = Literal["out", "in", "imports", "importers", "callees", "callers", "supertypes", "subtypes"]
Certainty = Literal["resolved", "likely", "name_only"]

_DIRECTIONS = (
    "out: what it needs; in: what needs it; or imports, importers, callees, callers, supertypes, subtypes "
    "(default: {default})"
)
_STEPS = "follow N steps (default: {default})"


class NodeHit(MaybeSymbolHit):
    """A file or a symbol. `id` is the file's path, or `PATH:NAME`. Either can be a `target`."""

    id: Shared[str]


@dataclass(frozen=True, kw_only=True)
class DependenciesRequest(ViewRequest):
    """`target` is a file, a folder, a symbol's name, `PATH:NAME` or `PATH:LINE[:COLUMN]`.

    `out` is a file's imports, a type's supertypes or a function's callees, and `in` the reverse.
    """

    target: Shared[str] = parameter(holds="path", longest=MAX_QUERY_LENGTH)
    direction: Shared[Direction] = parameter("out", help=_DIRECTIONS, aliases=("-d",), metavar="WAY")
    depth: Shared[int] = between(1, MAX_DEPTH, 1, _STEPS)
    min_certainty: Shared[Certainty] = parameter("likely", help="of references (default: {default})")


class ReachedHit(NodeHit):
    depth: Shared[int]
    relation: Shared[str]
    via: Shared[list[str]]  # The ids on the way here, from a target on.
    also_via: Shared[list[str]]  # The ids of other nodes that lead here in one step.
    also_via_total: NotRequired[Shared[int]]  # Where `also_via` is cut.
    site: Shared[Hit]  # The import or the reference that is the last step.
    site_count: Shared[int]  # At how many places that step is written. `site` is one of them.


class DependenciesAnswer(Page):
    results: Shared[list[ReachedHit]]
    targets: Shared[list[NodeHit]]
    target_count: Shared[int]  # More than `targets` holds, if that is cut.
    direction: Shared[str]  # What `in` or `out` was taken to mean.
    depth_limited: Shared[bool]  # Whether a greater `depth` would reach more.
    unfollowed: Shared[int]  # The symbols whose uses, and the files whose importers, were not followed.
    out_of_time: Shared[bool]  # Whether some of those were left for lack of time.
    less_certain: Shared[int]  # The symbols and files from which a lower `min_certainty` would follow more.


@dataclass(frozen=True, kw_only=True)
class ImpactRequest(DependenciesRequest):
    """`in` follows every kind of use. Another direction is followed as by `dependencies`."""

    direction: Shared[Direction] = parameter("in", help=_DIRECTIONS, aliases=("-d",), metavar="WAY")
    depth: Shared[int] = between(1, MAX_DEPTH, 3, _STEPS)


class TestHit(NodeHit):
    """A file of tests to run, with the `names` of those in it that were reached."""

    depth: Shared[int]
    via: Shared[list[str]]
    names: Shared[list[str]]
    name_count: Shared[int]  # More than `names` holds, if that is cut.


class TestCommand(TypedDict):
    """Runs some of the test files, from `folder`. `command` is `arguments`, quoted for a POSIX shell."""

    runner: Shared[str]
    folder: Shared[str]
    file_count: Shared[int]
    arguments: Shared[list[str]]
    command: Shared[str]


class ImpactSummary(TypedDict):
    """Counts over all pages."""

    reached: Shared[int]
    tests: Shared[int]
    farther_tests: Shared[int]  # Test files that are too loosely linked to be listed.


class Companion(WithPath):
    """A file that changed in `count` of the latest `total` commits to the file `changed_with`."""

    changed_with: Shared[WithPath]
    count: Shared[int]
    total: Shared[int]


class ImpactAnswer(DependenciesAnswer):
    usually_changed: Shared[list[Companion] | None]  # None until history has been read.
    tests: Shared[list[TestHit]]
    test_commands: Shared[list[TestCommand]]
    summary: Shared[ImpactSummary]


@dataclass(frozen=True, kw_only=True)
class FilesRequest(ViewRequest):
    """About one file, the files in a folder, or with no `target` all files."""

    target: Shared[str] = parameter("", holds="path")


class ImportanceHit(NodeHit):
    importers: Shared[int]


class ImportanceAnswer(Page):
    results: Shared[list[ImportanceHit]]


@dataclass(frozen=True, kw_only=True)
class CyclesRequest(FilesRequest):
    include_deferred: Shared[bool] = parameter(False, help="count imports inside functions too")


class CycleHit(Hit):
    """`size` files that all reach each other by imports. `cycle` is the imports of their shortest cycle."""

    size: Shared[int]
    files: Shared[list[str]]
    cycle: Shared[list[Hit]]


class CyclesAnswer(Page):
    results: Shared[list[CycleHit]]


@dataclass(frozen=True, kw_only=True)
class PackagesRequest(LibrariesRequest):
    name: Shared[str] = ""


class PackageHit(Hit):
    """The line of a manifest that requires a package. `uses` is filled only if the request has a `name`."""

    ecosystem: Shared[str]
    version: Shared[str]
    group: Shared[str]
    file_count: Shared[int]
    files: Shared[list[str]]
    uses: Shared[list[Hit]]
    installed: NotRequired[
        Local[str | None]
    ]  # With `libraries`: the version on disk, or nil if there is none.


class PackagesAnswer(Page):
    results: Shared[list[PackageHit]]


@dataclass(frozen=True, kw_only=True)
class DiffRequest(ViewRequest):
    """`branch` is another way to give `head`. `depth` is how far to look for tests.

    With no `head`, `base` may be `A..B`, which compares the two directly, or `A...B`, from their merge base.
    """

    base: Shared[str | None] = parameter(None, holds="revision")
    head: Shared[str | None] = parameter(None, holds="revision")
    direct: Shared[bool] = parameter(False, help="compare with BASE itself, not the merge base")
    depth: Shared[int] = between(
        0, MAX_DEPTH, MAX_DEPTH, "look for tests only N steps away (default: at any distance)"
    )
    path: Shared[tuple[str, ...]] = parameter(
        (),
        longest=4096,
        help="only changes in files that match, from the repository's top; may be repeated",
        aliases=("-g",),
        metavar="GLOB",
    )
    api: Shared[bool] = parameter(False, help="only changes to the public API")


class SignaturePart(TypedDict):
    text: Shared[str]
    side: Shared[Literal["both", "old", "new"]]


class ChangeHit(NodeHit):
    """A changed symbol's place in the head; for a removal, in the base."""

    change: Shared[Literal["removed", "signature", "moved", "body", "added"]]
    before: NotRequired[Shared[NodeHit]]
    renamed_to: NotRequired[Shared[str]]
    signature_parts: NotRequired[Shared[list[SignaturePart]]]  # Both signatures, whole, if they differ.


class DanglingHit(Hit):
    """A use of something that is gone. `missing` is the id that it had."""

    missing: Shared[str]


class BrokenHit(Hit):
    """A call that no longer fits, an override that lost its parent, or a use that could not be checked."""

    problem: Shared[Literal["call", "override", "unchecked"]]
    reason: Shared[str]
    changed: Shared[str]  # The id of the symbol whose change is the cause.


class DocHit(Hit):
    """Where a page mentions a symbol that has changed, or links to a file that has."""

    change: Shared[Literal["removed", "signature", "moved", "body", "modified"]]
    changed: Shared[str]  # The id of that symbol or file in the base.


class ChangedFile(WithPath):
    change: Shared[Literal["added", "removed", "modified"]]


class DiffBase(TypedDict):
    name: Shared[str]
    commit: Shared[str | None]  # None before the first commit.


class DiffAnswer(Page):
    results: Shared[list[ChangeHit]]
    base: Shared[DiffBase]
    usually_changed: Shared[list[Companion] | None]  # With the changed files, but not here.
    files: Shared[list[ChangedFile]]
    dangling: Shared[list[DanglingHit]]
    broken: Shared[list[BrokenHit]]
    docs: Shared[list[DocHit]]
    tests: Shared[list[TestHit]]
    summary: Shared[dict[str, int]]  # Over all pages: each kind of `change`, and the size of each list.
    test_commands: Shared[list[TestCommand]]
    depth_limited: Shared[bool]
    unfollowed: Shared[int]
    out_of_time: Shared[bool]
