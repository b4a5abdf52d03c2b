"""Tells whether the answer pool is on, and so whether to list its tools, without waiting for the daemon.

The daemon knows best, as it may have keys in its environment that an agent does not pass on. Where it does
not run or has not answered yet, the user's settings are read here.
"""

import contextlib
import os
import threading
from collections.abc import Callable

from whereat.protocol import client, methods, places
from whereat.protocol.errors import WhereatError

# The setting that turns each search provider on. A test holds this to `PoolSettings.chain`.
PROVIDER_KEYS = {
    "brave": "brave_api_key",
    "tavily": "tavily_api_key",
    "exa": "exa_api_key",
    "searxng": "searxng_url",
}
# Enough for a daemon that is idle.
_PATIENCE_SECONDS = 0.01


class PoolSwitch:
    def __init__(self, on_change: Callable[[], None]) -> None:
        """`on_change` is called, from a thread, if the daemon's late answer differs from what was told."""
        self._on_change = on_change
        self._known: bool | None = None
        self._told: bool | None = None
        self._lock = threading.Lock()
        self._asking = threading.Thread(target=self._ask_daemon, daemon=True)
        self._asking.start()

    def is_on(self) -> bool:
        self._asking.join(_PATIENCE_SECONDS)
        with self._lock:
            self._told = is_configured() if self._known is None else self._known
            return self._told

    def _ask_daemon(self) -> None:
        # With no daemon or with bad settings the server must still start: an agent sees only a tool's errors.
        with contextlib.suppress(WhereatError, OSError):
            if daemon := client.running():
                with daemon:
                    known = bool(daemon.call(methods.WEB_STATUS)["enabled"])
                with self._lock:
                    self._known, told = known, self._told
                if told not in (None, known):
                    self._on_change()


def is_configured() -> bool:
    table = _pool_table()

    def setting(key: str) -> object:
        return os.environ.get(f"WHEREAT_{key.upper()}") or table.get(key)

    chosen = setting("providers")
    return any(
        setting(key) and (chosen is None or name in str(chosen)) for name, key in PROVIDER_KEYS.items()
    )


def _pool_table() -> dict[str, object]:
    try:
        with open(places.config_file(), "rb") as stream:
            data = stream.read()
        import tomllib

        encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
        table = tomllib.loads(data.decode(encoding, errors="replace")).get("pool")
    except (OSError, ValueError):
        return {}
    return table if isinstance(table, dict) else {}
