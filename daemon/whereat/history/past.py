"""Reads old versions of files for one request, and keeps in the history store what was costly to get."""

import codecs
import contextlib
import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

from whereat.analysis.decoding import is_binary, unify_line_ends
from whereat.analysis.digests import digest_of
from whereat.analysis.extraction import DOCUMENT_LANGUAGES
from whereat.analysis.layout import squeezed
from whereat.analysis.model import Symbol
from whereat.history import jobs
from whereat.protocol.errors import WhereatError
from whereat.protocol.reasons import Reason
from whereat.sources import commits
from whereat.sources.commits import ChangedFile, Version
from whereat.sources.git import Git
from whereat.sources.rules import Rules
from whereat.store.history import HistoryStore
from whereat.store.view import View

# In place of a blob id: the file as the view has it, with edits that are not committed.
IN_VIEW = b"in the view"

_TEXTS_AT_HAND = 8
_READ_SINGLY, _MOST_AHEAD, _BYTES_AHEAD = 2, 64, 4 * 1024 * 1024
_FIRST_BATCH, _LARGEST_BATCH, _SIDE_BATCH = 16, 256, 4


class Run(Protocol):
    """Calls a function in a worker."""

    def __call__(self, function: Callable[..., Any], /, *arguments: Any) -> Any: ...


class File(NamedTuple):
    path: str
    blob: bytes


class Place(NamedTuple):
    """Some lines of one version of a file. They are all of it if `last` is 0."""

    file: File
    first: int = 1
    last: int = 0
    symbol: Symbol | None = None

    @classmethod
    def of(cls, file: File, symbol: Symbol) -> "Place":
        return cls(file, symbol.first_line, symbol.last_line, symbol)


class Unreadable(Exception):
    """An old version cannot be had, or must not be shown."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


class Past:
    def __init__(
        self, git: Git, rules: Rules, store: HistoryStore, view: View, run: Run, check: Callable[[], None]
    ) -> None:
        self.git, self.rules, self.store, self.view, self.check = git, rules, store, view, check
        self.cut_off = commits.cut_off(git)
        self._run = run
        self._versions: dict[tuple[str, str], Version | None] = {}
        self._blobs_of: dict[str, dict[bytes, None]] = {}
        self._ahead: dict[bytes, bytes] = {}
        self._tried: set[bytes] = set()
        self._batches: dict[str, int] = {}
        self._symbols: dict[File, Sequence[Symbol]] = {}
        self.text = functools.lru_cache(_TEXTS_AT_HAND)(self._read)
        self.lines = functools.lru_cache(_TEXTS_AT_HAND)(self._split)
        self.changed_between = functools.lru_cache(2)(self._changed_between)

    def release(self) -> None:
        """The caches refer to this object, and would otherwise wait for the garbage collector."""
        for cache in (self.text, self.lines, self.changed_between):
            cache.cache_clear()
        self._symbols.clear()
        self._ahead.clear()

    def version(self, commit: str, path: str) -> Version | None:
        """The latest commit that changed a path, from `commit` back. None if none ever did."""
        key = commit, path
        if key not in self._versions:
            kept = self.store.kept(("version", *key))
            if kept is None:
                self._read_versions(commit, path)
            else:
                self._versions[key] = Version._make(kept) if kept else None
        return self._versions[key]

    def _read_versions(self, commit: str, path: str) -> None:
        """At first only one, since after a new commit the earlier ones are mostly known."""
        self.check()
        count = self._batches.get(path, 1)
        try:
            read = commits.versions(self.git.root, commit, path, count)
        except WhereatError as error:
            if error.code == "git_failed" and commits.is_partial(self.git):
                raise Unreadable(Reason.ABSENT) from error
            raise
        # A side branch soon leads back to what is known, and reading on from it would repeat that.
        is_all_new = len(read) == count and not any((each.commit, path) in self._versions for each in read)
        self._batches[path] = min(max(2 * count, _FIRST_BATCH), _LARGEST_BATCH) if is_all_new else _SIDE_BATCH
        known: dict[tuple[str, str], Version | None] = {(each.commit, path): each for each in read}
        known[commit, path] = read[0] if read else None
        self._versions |= known
        self._blobs_of.setdefault(path, {}).update((each.blob, None) for each in read if each.blob)
        self.store.keep((("version", *key), version or ()) for key, version in known.items())

    def file_at(self, commit: str, path: str) -> File | None:
        version = self.version(commit, path)
        return File(path, version.blob) if version and version.blob else None

    def _changed_between(self, old: str, new: str) -> list[ChangedFile]:
        return commits.changed_between(self.git.root, old, new)

    def language(self, path: str) -> str:
        return self.rules.reading(path)[1]

    def is_shown(self, path: str) -> bool:
        """What the settings keep out of the index stays out of history too."""
        return not self.rules.refusal(path, tracked=True)

    def _read(self, file: File) -> str:
        self.check()
        # Git knows nothing of the lines that are extracted from one.
        if self.rules.reading(file.path)[1] in DOCUMENT_LANGUAGES:
            raise Unreadable(Reason.BINARY)
        if file.blob == IN_VIEW:
            return self.view.text(self.view.require(file.path))
        data = self._blob(file)
        if isinstance(data, Reason):
            raise Unreadable(data)
        if reason := self.rules.refusal(file.path, True) or self.rules.refusal_of_bytes(file.path, data):
            raise Unreadable(reason)
        encoding = self.rules.reading(file.path)[0]
        if is_binary(data) and not encoding.startswith(("utf-16", "utf-32")):
            raise Unreadable(Reason.BINARY)
        # Most blobs are plain UTF-8, and need not travel to a worker.
        if not (encoding or data.startswith(codecs.BOM_UTF8)):
            with contextlib.suppress(UnicodeDecodeError):
                return unify_line_ends(data.decode())
        text: str = self._run(jobs.decoded, data, encoding)
        return text

    def _blob(self, file: File) -> bytes | Reason:
        """A trail that has got going will want the next older versions too, which are read with this one."""
        if (
            file.blob not in self._ahead
            and (versions := self._blobs_of.get(file.path))
            and file.blob in versions
        ):
            blobs = list(versions)
            if (at := blobs.index(file.blob)) >= _READ_SINGLY and file.blob not in self._tried:
                self._tried.update(wanted := blobs[at : at + _MOST_AHEAD])
                self._ahead = commits.blobs(self.git.root, wanted, _BYTES_AHEAD)
                self._tried.difference_update(wanted[len(self._ahead) + 1 :])
        return self._ahead.get(file.blob) or self.git.read([file.blob], self.rules.max_bytes)[0]

    def text_or_empty(self, file: File | None) -> str:
        with contextlib.suppress(Unreadable):
            return self.text(file) if file else ""
        return ""

    def _split(self, file: File) -> list[str]:
        text = self.text(file)
        return text.removesuffix("\n").split("\n") if text else []

    def lines_at(self, place: Place) -> list[str]:
        return self.lines(place.file)[place.first - 1 : place.last or None]

    def symbols(self, file: File) -> Sequence[Symbol]:
        if file.blob == IN_VIEW:
            return self.view.symbols(self.view.require(file.path))
        if file not in self._symbols:
            encoding, language = self.rules.reading(file.path)
            key = "symbols", file.blob, encoding, language, digest_of(language)
            if (rows := self.store.kept(key)) is None:
                rows = self._parse(jobs.symbols, self.text(file), language)
                self.store.keep([(key, rows)])
            self._symbols[file] = list(map(Symbol._make, rows))
        return self._symbols[file]

    def differ_in_layout_alone(self, old: Place, new: Place) -> bool:
        if squeezed("".join(self.lines_at(old))) != squeezed("".join(self.lines_at(new))):
            return False
        sides = [(self.text(f), first, last or len(self.lines(f))) for f, first, last, _ in (old, new)]
        is_same: bool = self._parse(jobs.same_shape, *sides, self.language(new.file.path))
        return is_same

    def _parse(self, job: Callable[..., object], *arguments: object) -> Any:
        try:
            return self._run(job, *arguments, self.rules.settings.parse_seconds)
        except (WhereatError, RuntimeError) as error:
            if isinstance(error, WhereatError) and error.code != "worker_died":
                raise
            raise Unreadable(Reason.FAILED) from error
