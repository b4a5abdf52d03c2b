"""The daemon from start to stop: its locks, its log, its signals and its housekeeping."""

import contextlib
import functools
import gc
import logging
import logging.handlers
import os
import resource
import select
import signal
import sys
import threading
import time
from typing import TYPE_CHECKING, NoReturn

from whereat import logs, settings
from whereat.protocol import VERSION, installation, launch, locks, places
from whereat.protocol.errors import WhereatError
from whereat.server.held_lock import HeldLock

if TYPE_CHECKING:
    from whereat.server.service import Service

_LOG_BYTES = 1024 * 1024
_CHECK_SECONDS, _LOOK_SECONDS = 5, 60
_OPEN_FILES = 8192

log = logging.getLogger(__name__)


def run(ready: int | None = None) -> NoReturn:
    """Serve until SIGTERM or SIGINT. A detached daemon closes the pipe `ready` once the socket is there."""
    detach = ready is not None
    socket_path = places.socket_path()
    for folder in (os.path.dirname(socket_path), places.cache_folder(), os.path.dirname(places.log_file())):
        places.make_private(folder)
    # The client that starts a detached daemon holds this lock for it.
    with contextlib.nullcontext() if detach else launch.one_at_a_time():
        held = [
            HeldLock(locks.cache_lock(), locks.this_process()),
            HeldLock(locks.socket_lock(), locks.Holder(os.getpid())),
        ]
        _start_log(to_terminal=not detach)
        tune_process()
        signals = _catch_signals()

        from whereat.server import listener
        from whereat.server.service import Service

        service = Service()
        with contextlib.suppress(FileNotFoundError):
            os.unlink(places.stop_marker())
        arguments = listener.listen(socket_path), service
    listening = os.stat(socket_path)
    threading.Thread(target=listener.accept_for_ever, args=arguments, name="accept", daemon=True).start()
    log.info("whereat %s is listening on %s", VERSION, socket_path)
    if ready is not None:
        os.close(ready)

    if _keep_house(service, held, signals, listening):
        with contextlib.suppress(FileNotFoundError):
            os.unlink(socket_path)
    try:
        service.close()
        log.info("stopped")
    finally:
        # Threads that still serve clients would hold up an ordinary exit.
        os._exit(0)


def _keep_house(service: "Service", held: list[HeldLock], signals: int, listening: os.stat_result) -> bool:
    """Returns True at a signal, and False once the next client would start another daemon anyway."""
    socket_path, looked = places.socket_path(), time.monotonic()
    while not _is_signalled(signals, min(idle := settings.load_or_default().idle_seconds, _CHECK_SECONDS)):
        try:
            if installation.has_changed() or not os.path.samestat(os.stat(socket_path), listening):
                return False
            for lock in held:
                lock.renew()
            # By now the first request has been answered, and no later one should wait for an import.
            _import_the_rest()
        except (WhereatError, OSError, ImportError) as error:
            log.info("cannot go on: %s", error)
            return False
        if time.monotonic() - looked >= min(idle, _LOOK_SECONDS):
            from whereat.indexing import housekeeping

            looked = time.monotonic()
            try:
                # Cleaners of /tmp go by a file's times.
                for path in (socket_path, locks.socket_lock()):
                    os.utime(path)
                housekeeping.look_around(service.library)
            except Exception:
                log.exception("housekeeping failed")
    return True


@functools.cache
def _import_the_rest() -> None:
    from whereat.server import dispatch

    dispatch.routes()


def _catch_signals() -> int:
    """A pipe that SIGTERM and SIGINT make readable, whichever thread the kernel hands them to."""
    heard, told = os.pipe()
    os.set_blocking(told, False)
    signal.set_wakeup_fd(told)
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: None)
    return heard


def _is_signalled(signals: int, within_seconds: float) -> bool:
    return bool(select.select([signals], [], [], within_seconds)[0])


def _start_log(to_terminal: bool) -> None:
    rotating = logging.handlers.RotatingFileHandler(
        places.log_file(), maxBytes=_LOG_BYTES, backupCount=2, encoding="utf-8", errors="backslashreplace"
    )
    handlers: list[logging.Handler] = [rotating, *([logging.StreamHandler()] if to_terminal else [])]
    logging.basicConfig(format=logs.FORMAT, handlers=handlers)
    # It warns of every empty file.
    logging.getLogger("bs4").setLevel(logging.ERROR)
    logs.follow_settings()
    logging.raiseExceptions = False
    threading.excepthook = lambda failure: log.error("a thread failed", exc_info=failure.exc_value)


def tune_process() -> None:
    """For any process that serves queries, before it imports numpy."""
    # Arrays here are small: BLAS threads would only spin, in the daemon and in each worker.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Beautiful Soup would import it, at 5 MiB, though it only decodes here. Workers read the documents.
    sys.modules.setdefault("lxml", None)  # type: ignore[arg-type]
    # A quick request gets the GIL back sooner from a long one.
    sys.setswitchinterval(0.001)
    # Loading an index makes many objects and no cycles, and a full collection would stall a query.
    gc.set_threshold(20_000)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(_OPEN_FILES, hard)), hard))
