"""The daemon from start to stop: its locks, its log, its signals and its housekeeping."""

import contextlib
import fcntl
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
from typing import IO, NoReturn

from whereat import logs, settings
from whereat.protocol import VERSION, launch, places
from whereat.protocol.errors import WhereatError

_LOG_BYTES = 1024 * 1024
_LOOK_SECONDS = 60
_OPEN_FILES = 8192

log = logging.getLogger(__name__)


def run(detach: bool = False) -> NoReturn:
    """Serve until SIGTERM or SIGINT. With `detach`, the calling process exits once the socket is there."""
    ready = _detach() if detach else None
    socket_path = places.socket_path()
    for folder in (os.path.dirname(socket_path), places.cache_folder(), os.path.dirname(places.log_file())):
        places.make_private(folder)
    # The client that starts a detached daemon holds this lock for it.
    with contextlib.nullcontext() if detach else launch.one_at_a_time():
        # Both stay locked for as long as these names keep their files open.
        pid_file = _lock(launch.daemon_lock())
        _cache_lock = _lock(os.path.join(places.cache_folder(), "lock"))
        _start_log(to_terminal=not detach)
        tune_process()
        signals = _catch_signals()

        from whereat.indexing import housekeeping
        from whereat.server import listener
        from whereat.server.service import Service

        service = Service()
        with contextlib.suppress(FileNotFoundError):
            os.unlink(places.stop_marker())
        arguments = listener.listen(socket_path), service
    inode = os.stat(socket_path).st_ino
    threading.Thread(target=listener.accept_for_ever, args=arguments, name="accept", daemon=True).start()
    log.info("whereat %s is listening on %s", VERSION, socket_path)
    if ready is not None:
        os.close(ready)

    while not _is_signalled(signals, min(settings.load_or_default().idle_seconds, _LOOK_SECONDS)):
        # With its socket gone, as when its home is deleted, no client could ever stop this daemon.
        if not os.path.exists(socket_path) or os.stat(socket_path).st_ino != inode:
            break
        try:
            housekeeping.look_around(service.library)
        except Exception:
            log.exception("housekeeping failed")
    else:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(socket_path)
    try:
        service.close()
        log.info("stopped")
        pid_file.truncate(0)
    finally:
        # Threads that still serve clients would hold up an ordinary exit.
        os._exit(0)


def _detach() -> int:
    """Go on in a child, which is nobody's to reap. The parent exits when the returned pipe is closed."""
    heard, ready = os.pipe()
    if os.fork():
        os.close(ready)
        os.read(heard, 1)
        os._exit(0)
    os.close(heard)
    return ready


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


def _lock(path: str) -> IO[str]:
    lock = open(path, "a+")  # noqa: SIM115 - held for the life of the process
    # A client that looks whether a daemon lives takes the lock for an instant.
    deadline = time.monotonic() + 1
    while True:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            break
        except BlockingIOError:
            if time.monotonic() > deadline:
                hint = "Stop it first, with `whereat daemon stop`."
                raise WhereatError("already_running", f"Another daemon holds {path}.", hint) from None
            time.sleep(0.01)
    lock.truncate(0)
    print(os.getpid(), file=lock, flush=True)
    return lock


def _start_log(to_terminal: bool) -> None:
    rotating = logging.handlers.RotatingFileHandler(
        places.log_file(), maxBytes=_LOG_BYTES, backupCount=2, encoding="utf-8", errors="backslashreplace"
    )
    handlers: list[logging.Handler] = [rotating, *([logging.StreamHandler()] if to_terminal else [])]
    logging.basicConfig(format=logs.FORMAT, handlers=handlers)
    logs.follow_settings()
    # It warns of every empty file.
    logging.getLogger("bs4").setLevel(logging.ERROR)
    logging.raiseExceptions = False
    threading.excepthook = lambda failure: log.error("a thread failed", exc_info=failure.exc_value)


def tune_process() -> None:
    """For any process that serves queries, before it imports numpy."""
    # Arrays here are small: BLAS threads would only spin, in the daemon and in each worker.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # A quick request gets the GIL back sooner from a long one.
    sys.setswitchinterval(0.001)
    # Loading an index makes many objects and no cycles, and a full collection would stall a query.
    gc.set_threshold(20_000)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(_OPEN_FILES, hard)), hard))
