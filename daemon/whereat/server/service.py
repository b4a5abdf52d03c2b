"""Dispatch with no socket: runs a method's handler, and turns every failure into one with a remedy."""

import errno
import logging
import os
import threading
from typing import TYPE_CHECKING, TypeVar, cast

import apsw

from whereat.indexing.library import Library
from whereat.indexing.vector_tier import SharedVectors
from whereat.protocol import places
from whereat.protocol.errors import WhereatError
from whereat.protocol.methods import Method
from whereat.server import dispatch, validation
from whereat.server.call import Call
from whereat.server.session import Session
from whereat.store import database

if TYPE_CHECKING:
    from whereat.pool.pool import Pool

AnswerT = TypeVar("AnswerT")

log = logging.getLogger(__name__)


class Service:
    def __init__(
        self,
        cache_folder: str | None = None,
        data_folder: str | None = None,
        shared_vectors: SharedVectors | None = None,
    ) -> None:
        """The folders are the daemon's own unless others are given. One process at a time may use them."""
        dispatch.routes()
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
        route = dispatch.look_up(method)
        request: object = validation.parse(route.request, params)
        call.timing.phase("answer")
        outcome = "ok"
        try:
            try:
                call.check()
                return route.handler(call, request)
            except Exception as error:
                if not self._recover(call, error):
                    raise
                log.debug("%s is tried again after %s", method, type(error).__name__)
                call.release()
                return route.handler(call, request)
        except WhereatError as error:
            outcome = error.code
            raise
        except Exception as error:
            # Never the parameters: a question for the web may hold a secret.
            log.exception("%s failed", method)
            outcome = "failed"
            raise _explained(error) from error
        finally:
            call.timing.report(method, [root.path for root in call.roots.values()], outcome)
            call.release()

    def _recover(self, call: Call, error: Exception) -> bool:
        """Whether the request is worth one more try, since its repository is going to be loaded anew."""
        if isinstance(error, database.DAMAGE):
            # SQLite's own check does not look inside compressed text.
            for root in call.roots.values():
                self.library.rebuild_if_damaged(root.repository, not isinstance(error, apsw.Error))
        return any(root.closed for root in call.roots.values())

    def _local_pool(self) -> "Pool":
        from whereat.pool.pool import Pool

        with self._lock:
            self._pool = self._pool or Pool.local()
            return self._pool

    def close(self) -> None:
        self.library.close()
        if self._pool:
            self._pool.close()


def _explained(error: Exception) -> WhereatError:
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
