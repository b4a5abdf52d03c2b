"""What LSP demands before `initialize`, after `shutdown` and when the editor dies, which pygls leaves out."""

import os
import threading
import time
from typing import Any

from lsprotocol import types
from pygls.protocol import LanguageServerProtocol

_LOOK_SECONDS = 1


class Phases(LanguageServerProtocol):
    exit_status = 0

    def handle_message(self, message: Any) -> None:
        method = getattr(message, "method", None)
        if method == types.EXIT:
            self.exit_status = 0 if self._shutdown else 1
        elif method and (refusal := self._refusal(method)):
            # A notification has no id, and is dropped.
            if hasattr(message, "id"):
                self._send_response(message.id, None, refusal)
            return
        super().handle_message(message)

    def _refusal(self, method: str) -> types.ResponseError | None:
        codes, initialized = types.ErrorCodes, self._workspace is not None
        if self._shutdown:
            return types.ResponseError(codes.InvalidRequest.value, "The server is shut down. Send `exit`.")
        if method == types.INITIALIZE and initialized:
            return types.ResponseError(codes.InvalidRequest.value, "`initialize` may be sent only once.")
        if method != types.INITIALIZE and not initialized:
            return types.ResponseError(codes.ServerNotInitialized.value, "Send `initialize` first.")
        return None


def exit_with(editor: int | None) -> None:
    """End when a process does. One that is not there now is outside our container, and tells nothing."""

    def watch(pid: int) -> None:
        while _is_alive(pid):
            time.sleep(_LOOK_SECONDS)
        os._exit(1)

    if editor and editor > 0 and _is_alive(editor):
        threading.Thread(target=watch, args=(editor,), name="watch-editor", daemon=True).start()


def _is_alive(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except (OSError, OverflowError):
        return False
    return True
