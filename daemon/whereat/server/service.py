"""Dispatch with no socket: runs a method's handler, and turns every failure into one with a remedy."""

import errno
import logging
import os
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar, cast

import apsw

from whereat.indexing.library import Library
from whereat.indexing.vector_tier import SharedVectors
from whereat.protocol import installation, places
from whereat.protocol.errors import WhereatError
from whereat.protocol.methods import Method
from whereat.server import dispatch, submodules, validation
from whereat.server.call import Call
from whereat.server.session import Session
from whereat.store import database
from whereat.store.view import StillDrafts

if TYPE_CHECKING:
    from whereat.pool.pool import Pool

AnswerT = TypeVar("AnswerT")

_ATTEMPTS_WHILE_DELETED, _DELETION_SECONDS = 10, 0.05
_LOST_FILE = apsw.CantOpenError | apsw.ReadOnlyError | apsw.IOError

log = logging.getLogger(__name__)


class Service:
    def __init__(
        self,
        cache_folder: str | None = None,
        data_folder: str | None = None,
        shared_vectors: SharedVectors | None = None,
    ) -> None:
        """The folders are the daemon's own unless others are given. One process at a time may use them."""
        self.library = Library(
            cache_folder or places.cache_folder(), data_folder or places.data_folder(), shared_vectors
        )
        self._pool: Pool | None = None
        self._lock = threading.Lock()

    def call(self, method: Method[object, AnswerT], params: object, pool: "Pool | None" = None) -> AnswerT:
        """Answer one request, as if it were a connection's only one."""
        return cast(AnswerT, self.run(self.new_call(Session(), pool), method, params))

    def new_call(self, session: Session, pool: "Pool | None" = None) -> Call:
        return Call(self.library, session, (lambda: pool) if pool else self._local_pool)

    def run(self, call: Call, method: str, params: object) -> object:
        try:
            route = dispatch.look_up(method)
        except ImportError as error:
            raise installation.broken(error) from error
        request: object = validation.parse(route.request, params)
        call.timing.phase("answer")
        outcome = "ok"
        try:
            return self._answer(route, call, request, method)
        except WhereatError as error:
            outcome = error.code
            raise
        except Exception as error:
            # Never the parameters: a question for the web may hold a secret.
            log.exception("%s failed", method)
            outcome = "failed"
            raise _explained(error, self._obstacle) from error
        finally:
            call.timing.report(method, [root.path for root in call.roots.values()], outcome)
            call.release()

    def _answer(self, route: dispatch.Route, call: Call, request: object, method: str) -> object:
        attempt, call.takes_drafts = 0, route.takes_drafts
        while True:
            attempt += 1
            try:
                call.check()
                return _completed(route.handler(call, request), call, request)
            except Exception as error:
                if isinstance(error, StillDrafts) and call.takes_drafts:
                    attempt, call.takes_drafts = attempt - 1, False
                elif attempt < _ATTEMPTS_WHILE_DELETED and self._met_a_deletion(call, error):
                    time.sleep(_DELETION_SECONDS)
                elif attempt > 1 or not self._recover(call, error):
                    raise
                log.debug("%s is tried again after %s", method, type(error).__name__)
                call.release()
                call.problems.clear()
                call.absent_submodules.clear()

    def _met_a_deletion(self, call: Call, error: Exception) -> bool:
        """Whether the cache is being deleted, as a cleaner may do at any time."""
        # Another request may have noticed first.
        if any(root.closed for root in call.roots.values()) and not (call.cancelled or call.session.closed):
            return True
        cause = error.__cause__ if isinstance(error, WhereatError) else error
        if not isinstance(cause, apsw.Error | FileNotFoundError) or self._obstacle():
            return False
        deleted = [self.library.unload_if_deleted(root.repository) for root in call.roots.values()]
        if isinstance(cause, FileNotFoundError):
            return any(deleted) or str(cause.filename).startswith(self.library.cache_folder)
        # With no root, it failed while it opened one.
        return any(deleted) or isinstance(cause, apsw.CantOpenError if call.roots else _LOST_FILE)

    def _obstacle(self) -> str | None:
        """A file or folder of the indexes that cannot be written."""
        for folder, _, files in os.walk(self.library.folder):
            for path in (folder, *(os.path.join(folder, name) for name in files)):
                if not os.access(path, os.R_OK | os.W_OK) and os.path.exists(path):
                    return path
        return None

    def _recover(self, call: Call, error: Exception) -> bool:
        """Whether the request is worth one more try, since its repository is going to be loaded anew."""
        if isinstance(error, database.DAMAGE):
            if call.reads_libraries:
                self.library.packages.discard()
            # SQLite's own check does not look inside compressed text.
            for root in call.roots.values():
                self.library.rebuild_if_damaged(root.repository, not isinstance(error, apsw.Error))
        return (call.reads_libraries and isinstance(error, database.DAMAGE)) or any(
            root.closed for root in call.roots.values()
        )

    def _local_pool(self) -> "Pool":
        from whereat.pool.pool import Pool

        with self._lock:
            self._pool = self._pool or Pool.local()
            return self._pool

    def close(self) -> None:
        self.library.close()
        if self._pool:
            self._pool.close()


def _completed(answer: object, call: Call, request: object) -> object:
    """With what holds for any method's answer."""
    if isinstance(answer, dict) and getattr(request, "mask_secrets", False):
        from whereat.server.secret_values import masked

        answer = masked(answer)
    problems = [*call.problems, *submodules.in_words(call.absent_submodules)]
    return answer | {"problems": problems} if problems and isinstance(answer, dict) else answer


def _explained(error: Exception, obstacle: Callable[[], str | None]) -> WhereatError:
    if isinstance(error, ImportError) or installation.has_changed():
        return installation.broken(error)
    if (
        isinstance(error, OSError)
        and error.errno in (errno.EACCES, errno.EPERM, errno.EROFS)
        and error.filename
    ):
        return places.unwritable(os.path.dirname(os.fsdecode(error.filename)), error.strerror)
    if isinstance(error, _LOST_FILE | apsw.PermissionsError) and (path := obstacle()):
        return places.unwritable(os.path.dirname(path), f"{os.path.basename(path)} is read-only or not yours")
    no_room = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    if no_room or isinstance(error, apsw.FullError | apsw.IOError):
        return WhereatError(
            "disk_full",
            f"Cannot write under {os.path.dirname(places.cache_folder())}: {error}.",
            "Free some disk space and ask again. Finished work is kept.",
        )
    return WhereatError(
        "internal",
        f"{type(error).__name__}: {error}",
        f"This is a bug. The details are in {places.log_file()}.",
    )
