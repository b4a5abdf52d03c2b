"""This node's bare clones of the connected repositories."""

import hashlib
import os
import re
import shutil
import threading
from collections import defaultdict
from concurrent.futures import Future, wait
from pathlib import Path

from whereat.gateway.remotes import Remote
from whereat.gateway.repositories import ConnectedRepository
from whereat.logs import tolerating
from whereat.protocol import places
from whereat.protocol.errors import WhereatError
from whereat.protocol.replacing import replace_file

# Written last, so a clone that has it is whole.
_FETCHED = "whereat-refs"
_SHA256_LINE = re.compile(r"^[0-9a-f]{64}\t", re.MULTILINE)
_DEFAULT_BRANCH = re.compile(r"^ref: (refs/heads/\S+)\tHEAD$", re.MULTILINE)


class Clones:
    def __init__(self, folder: str) -> None:
        self._folder = Path(folder).resolve()
        places.make_private(str(self._folder))
        self._lock = threading.Lock()
        self._fetching: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._followed: dict[str, tuple[str, Future[str | None]]] = {}

    def path(self, repository: str) -> str:
        return str(self._folder / repository)

    def stored(self) -> list[str]:
        return os.listdir(self._folder) if self._folder.exists() else []

    def refs(self, repository: str) -> str | None:
        """The digest of the refs that were last fetched, or None if there is no clone."""
        try:
            return Path(self.path(repository), _FETCHED).read_text()
        except FileNotFoundError:
            return None

    def fetch(self, repository: ConnectedRepository) -> str:
        """Make the clone equal to its remote, and return `refs`."""
        remote, path = repository.remote, self.path(repository.id)
        with self._fetching[repository.id]:
            listing, had = remote.refs(), self.refs(repository.id)
            refs = hashlib.sha256(os.fsencode(listing)).hexdigest()
            if refs != had:
                # Anybody may have deleted it.
                places.make_private(str(self._folder))
                # An empty remote does not tell which hash it uses.
                if had and listing and _uses_sha256(path) != bool(_SHA256_LINE.search(listing)):
                    shutil.rmtree(path)
                    had = None
                try:
                    _update(path, remote, listing, new=not had)
                except WhereatError:
                    if _is_sound(path, remote):
                        raise
                    shutil.rmtree(path)
                    _update(path, remote, listing, new=True)
                replace_file(os.path.join(path, _FETCHED), refs.encode())
            return refs

    def current(self, repository: ConnectedRepository, seconds: float) -> str:
        """The path of a clone that has what any node has fetched. If the remote is down, the one there is."""
        have = self.refs(repository.id)
        if not have or repository.refs not in ("", have):
            fetch = self._follow(repository, have)
            if not wait([fetch], seconds).done:
                raise WhereatError("syncing", "The repository is being fetched.", "Ask again shortly.")
            if not self.refs(repository.id):
                hint = "Its owner sees why on the Repositories page."
                raise WhereatError("fetch_failed", "The repository cannot be fetched.", hint)
        return self.path(repository.id)

    def remove(self, repository: str) -> None:
        with self._fetching[repository]:
            shutil.rmtree(self.path(repository), ignore_errors=True)
            self._followed.pop(repository, None)

    def _follow(self, repository: ConnectedRepository, have: str | None) -> Future[str | None]:
        """One fetch for each state that is published, however many requests wait for it."""
        with self._lock:
            refs, fetch = self._followed.get(repository.id, ("", None))
            outdated = fetch and fetch.done() and (not have or have != fetch.result())
            if not fetch or outdated or refs != repository.refs:
                self._followed[repository.id] = repository.refs, (fetch := Future())
                threading.Thread(target=self._fetch_into, args=(fetch, repository), daemon=True).start()
            return fetch

    def _fetch_into(self, outcome: Future[str | None], repository: ConnectedRepository) -> None:
        try:
            # The repository's own job meets the same failure, and reports it.
            with tolerating(WhereatError):
                self.fetch(repository)
        finally:
            outcome.set_result(self.refs(repository.id))


def _update(path: str, remote: Remote, listing: str, new: bool) -> None:
    # Nothing else writes here, so a lock is what a killed git left behind.
    for lock in [*Path(path).rglob("*.lock"), Path(path, "packed-refs.new")]:
        lock.unlink(missing_ok=True)
    if new:
        os.makedirs(path, exist_ok=True)
        hashes = "sha256" if _SHA256_LINE.search(listing) else "sha1"
        remote.git(path, "init", "-q", "--bare", "--template=", f"--object-format={hashes}")
    wanted = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
    remote.git(path, "fetch", "-q", "--prune", "--", remote.url, *wanted)
    if head := _default_branch(listing):
        remote.git(path, "symbolic-ref", "HEAD", head)


def _uses_sha256(path: str) -> bool:
    config = Path(path, "config")
    return config.is_file() and b"sha256" in config.read_bytes()


def _is_sound(path: str, remote: Remote) -> bool:
    try:
        remote.git(path, "fsck", "--connectivity-only")
    except WhereatError:
        return False
    return True


def _default_branch(listing: str) -> str | None:
    """The remote's HEAD, or its first branch where that names none."""
    match = _DEFAULT_BRANCH.search(listing) or re.search(r"\t(refs/heads/\S+)", listing)
    return match[1] if match else None
