"""What `whereat doctor` checks. Each failure comes with its remedy."""

import contextlib
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from whereat.protocol import VERSION, client, methods, optional, places
from whereat.protocol.errors import WhereatError

_LOW_DISK_BYTES = 200_000_000
_REINSTALL = "Install whereat again, into a fresh environment."


class Finding(NamedTuple):
    name: str
    status: Literal["ok", "note", "failed"]
    detail: str
    remedy: str = ""


def run_all(folder: str) -> list[Finding]:
    checks: dict[str, Callable[[str], Iterator[Finding]]] = {
        "sqlite": _sqlite,
        "git": _git,
        "settings": _settings,
        "model": _model,
        "patterns": _patterns,
        "indexes": _indexes,
        "disk": _disk,
        "socket": _socket,
        "daemon": _daemon,
        "watcher": _watcher,
        "hooks": _hooks,
    }
    findings: list[Finding] = []
    for name, check in checks.items():
        try:
            findings.extend(check(folder))
        except WhereatError as error:
            elsewhere = error.code == "not_a_repository"
            findings.append(Finding(name, "note" if elsewhere else "failed", error.message, error.hint))
        # A doctor is called when something is broken, in a way that nobody foresaw.
        except Exception as error:
            findings.append(Finding(name, "failed", f"{type(error).__name__}: {error}", _REINSTALL))
    return findings


def _sqlite(folder: str) -> Iterator[Finding]:
    from whereat.store import database

    yield Finding("sqlite", "ok", database.capabilities())


def _git(folder: str) -> Iterator[Finding]:
    from whereat.sources.git_program import git_line

    yield Finding("git", "ok", git_line("/", "--version"))


def _settings(folder: str) -> Iterator[Finding]:
    from whereat import logs, settings

    settings.load()
    logs.configured()
    path = places.config_file()
    yield Finding("settings", "ok", path if os.path.exists(path) else f"the defaults; there is no {path}")


def _model(folder: str) -> Iterator[Finding]:
    from whereat.embedding import model
    from whereat.embedding.embedder import Embedder

    wanted = model.configured()
    if absence := optional.MODEL.absence():
        yield Finding("model", "note", absence.message, absence.hint)
    elif not wanted.enabled:
        yield Finding("model", "note", "turned off, so search goes by words alone")
    elif files := model.locate(wanted):
        yield Finding("model", "ok", f"{wanted.name}, {Embedder(files, wanted).dimension} dimensions")
    else:
        yield Finding("model", "failed", f"{wanted.name} is not on this machine", model.REMEDY)


def _patterns(folder: str) -> Iterator[Finding]:
    if absence := optional.PATTERNS.absence():
        yield Finding("patterns", "note", absence.message, absence.hint)


def _indexes(folder: str) -> Iterator[Finding]:
    from whereat.indexing.housekeeping import stored_repositories
    from whereat.store import database

    stored, sound = stored_repositories(os.path.join(places.cache_folder(), "repositories")), True
    for indexes, location in stored:
        for path in indexes.rglob("*.db"):
            if damage := database.damage_in(str(path)):
                sound, root = False, location.removesuffix("/.git")
                remedy = f"Run `whereat forget {root}`; it is indexed anew on its next use."
                yield Finding("indexes", "failed", f"{path} is damaged: {' '.join(damage.split())}", remedy)
    if sound:
        yield Finding("indexes", "ok", f"{len(stored)} stored, and SQLite finds no damage")


def _disk(folder: str) -> Iterator[Finding]:
    cache = Path(places.cache_folder())
    free = shutil.disk_usage(next(path for path in (cache, *cache.parents) if path.exists())).free
    detail = f"{free / 1e9:,.1f} GB free for {cache}"
    if free < _LOW_DISK_BYTES:
        yield Finding(
            "disk", "failed", detail, "Free some space. `whereat gc` and `whereat forget` can help."
        )
    else:
        yield Finding("disk", "ok", detail)


def _socket(folder: str) -> Iterator[Finding]:
    places.make_private(os.path.dirname(places.socket_path()))
    yield Finding("socket", "ok", f"{places.socket_path()}, in a folder that only you can enter")


def _daemon(folder: str) -> Iterator[Finding]:
    with client.connect() as connection:
        hello = connection.hello
    detail = f"version {hello['version']}, pid {hello['pid']}"
    if hello["version"] != VERSION:
        yield Finding("daemon", "note", f"{detail}; this command is {VERSION}", "Upgrade this installation.")
    elif hello["variables"] != places.variable_digests():
        remedy = "Run `whereat daemon stop`, so that the next one has this shell's."
        yield Finding("daemon", "note", f"{detail}, started with other WHEREAT_* variables", remedy)
    else:
        yield Finding("daemon", "ok", detail)


def _watcher(folder: str) -> Iterator[Finding]:
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            watches = Path("/proc/sys/fs/inotify/max_user_watches").read_text().strip()
            yield Finding("watch limit", "ok", f"fs.inotify.max_user_watches is {watches}")
    with client.connect() as connection:
        status = connection.call(methods.STATUS, {"root": folder, "wait_ms": 0})
    if limit := status["watcher_limit"]:
        remedy = f"Raise it, as with `sudo sysctl {limit}=524288`, and run `whereat daemon stop`."
        yield Finding("watcher", "failed", f"polling {status['root']}, since {limit} is used up", remedy)
    else:
        yield Finding("watcher", "ok", f"{status['watcher']}, for {status['root']}")


def _hooks(folder: str) -> Iterator[Finding]:
    from whereat_hooks import folder as hooks_folder
    from whereat_hooks import installer, script

    state = installer.status(hooks_folder.find(folder).path)
    remedy = "Run `whereat hooks install`."
    if not any(state.values()):
        yield Finding("hooks", "note", "not installed; they only start the work earlier", remedy)
    elif not all(state.values()) or not script.location().exists():
        yield Finding("hooks", "failed", "only partly installed", remedy)
    else:
        yield Finding("hooks", "ok", ", ".join(state))
