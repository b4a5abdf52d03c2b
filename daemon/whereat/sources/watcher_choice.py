"""Starts the best watcher that the settings allow and the system has. Each is imported only if it is used."""

import logging
import sys
from collections.abc import Callable

from whereat.sources.watchers import Polling, Watcher

log = logging.getLogger(__name__)


def start_watcher(
    kind: str, root: str, git_dir: str | None, on_change: Callable[[], None], is_listed: Callable[[str], bool]
) -> Watcher:
    """The watcher that the setting `watcher` asks for, or polling where that one cannot run."""
    if kind == "none":
        return Watcher(on_change)
    try:
        if kind == "auto" and sys.platform == "linux":
            from whereat.sources import inotify

            if inotify.sees_all_writes(root):
                return inotify.Inotify(root, git_dir, on_change)
        elif kind != "polling":
            from whereat.sources.portable_watcher import Watchdog

            return Watchdog(root, on_change, is_listed)
    except OSError as error:
        log.warning("cannot watch %s, and will poll it: %s", root, error)
        return Polling(on_change, "fs.inotify.max_user_instances" if sys.platform == "linux" else None)
    return Polling(on_change)
