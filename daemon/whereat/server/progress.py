"""Sends a client `progress` notifications about one root, for as long as it is connected."""

import threading
import time
from dataclasses import replace

from whereat.protocol.errors import WhereatError
from whereat.protocol.exact_names import with_path
from whereat.protocol.requests.base import ViewRequest
from whereat.protocol.requests.indexes import Progress
from whereat.server.answers import origin
from whereat.server.call import Call
from whereat.store.view import View

_BUSY_SECONDS = 0.2
_QUIET_SECONDS = 30


def progress_of(view: View) -> Progress:
    files = int(view.present.sum())
    progress: Progress = {
        **origin(view),  # type: ignore[typeddict-item]  # mypy wants `submodules` in a spread.
        "files": files + view.about.pending_files,
        "chunks": int(view.table["chunks"].sum()),
    }
    if submodules := view.about.submodules:
        progress["submodules"] = [
            {**with_path(each.path), "searched": not each.absence, "reason": each.absence}
            for each in submodules
        ]
    return progress


def follow(call: Call, request: ViewRequest) -> None:
    """Start a thread that reports each change. It has a `Call` of its own, which keeps the root loaded."""
    root = call.repository(request).path
    if (root, request.branch) not in call.session.subscriptions:
        call.session.subscriptions.add((root, request.branch))
        arguments = call.another(), replace(request, root=root, wait_ms=0)
        threading.Thread(target=_report, args=arguments, name="progress", daemon=True).start()


def _report(call: Call, request: ViewRequest) -> None:
    last = None
    try:
        while not call.session.closed:
            root = call.repository(request)
            index = call.indexed(request).index
            while not (call.session.closed or root.closed or index.closed):
                seen = root.repository.changed.count
                if (now := progress_of(index.view())) != last:
                    call.session.notify("progress", last := now)
                time.sleep(_BUSY_SECONDS)
                root.repository.changed.wait_past(seen, _QUIET_SECONDS)
            call.release()
    except WhereatError as error:
        call.session.notify("error", {"method": "subscribe", **error.to_wire()})
    finally:
        call.session.subscriptions.discard((str(request.root), request.branch))
        call.release()
