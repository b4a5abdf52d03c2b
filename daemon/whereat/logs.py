"""How much the daemon and the gateway log, and the way to go on after a failure without hiding it."""

import logging
from types import TracebackType
from typing import Annotated, Literal

import msgspec

from whereat import settings
from whereat.protocol.errors import WhereatError

FORMAT = "%(asctime)s %(levelname)s %(name)s: %(message)s"

log = logging.getLogger(__name__)
_package_log = logging.getLogger("whereat")


class LogSettings(msgspec.Struct, frozen=True):
    level: Literal["debug", "info", "warning"] = "info"
    slow_ms: Annotated[float, msgspec.Meta(ge=0)] = 1000


def configured() -> LogSettings:
    return settings.section("log", LogSettings, "WHEREAT_LOG_")


def follow_settings() -> LogSettings:
    """Set the level that is asked for now. A bad setting fails no request: `doctor` reports it."""
    try:
        wanted = configured()
    except WhereatError:
        wanted = LogSettings()
    if logging.getLevelName(_package_log.level).lower() != wanted.level:
        _package_log.setLevel(wanted.level.upper())
    return wanted


class tolerating:
    """As `contextlib.suppress`, for a failure that does no harm. The debug level shows it, and where."""

    def __init__(self, *failures: type[Exception]) -> None:
        self._failures = failures

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> bool:
        if not (trace and isinstance(error, self._failures)):
            return False
        log.debug("%s:%d went on after %r", trace.tb_frame.f_globals["__name__"], trace.tb_lineno, error)
        return True
