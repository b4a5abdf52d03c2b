"""Fills the templates. Every value is escaped, and no page has a script or an outside asset."""

import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import jinja2
from starlette.responses import HTMLResponse, Response

from whereat.gateway.http.endpoints import headers_of, status_of
from whereat.pool.text import host_of
from whereat.protocol.errors import WhereatError
from whereat.protocol.exact_names import READABLE
from whereat.protocol.requests.pool import CurvePoint

_UNITS = (("day", 86_400), ("hour", 3600), ("minute", 60))


class PageFrame(NamedTuple):
    """What is around every page."""

    tabs: Mapping[str, str]  # Titles by path.
    namespace: str | None = None
    signs_in: bool = False


def page(template: str, frame: PageFrame, path: str, **values: object) -> Response:
    return HTMLResponse(_filled(template, frame=frame, path=path, **values))


def failure(error: WhereatError, frame: PageFrame, path: str) -> Response:
    template = "login" if error.code == "unauthorized" and frame.signs_in else "error"
    return HTMLResponse(
        _filled(template, frame=frame, path=path, error=error), status_of(error), headers_of(error)
    )


def stylesheet() -> Response:
    return Response(_templates.get_template("style.css").render(), media_type="text/css")


def _filled(template: str, **values: object) -> bytes:
    # A file's name may hold bytes that are not UTF-8.
    return _templates.get_template(f"{template}.html").render(values).encode(errors=READABLE)


def _ago(moment: float) -> str:
    age = int(time.time() - moment)
    spans = ((age // seconds, unit) for unit, seconds in _UNITS if age >= seconds)
    return next((f"{count} {unit}{'s' * (count > 1)} ago" for count, unit in spans), "just now")


def _size_label(entries: int) -> str:
    return f"{entries // 1024}k" if entries >= 1024 else str(entries)


def _plotted(curve: Sequence[CurvePoint], width: int, height: int) -> list[tuple[float, float]]:
    """Where each point goes, on an axis of doublings."""
    steps = [point["size"].bit_length() for point in curve]
    slots = steps[-1] - steps[0] + 1
    return [
        (round(width * (step - steps[0] + 0.5) / slots, 1), round(height * (1 - point["hit_rate"]), 1))
        for step, point in zip(steps, curve, strict=True)
    ]


_templates = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters |= {
    "ago": _ago,
    "host": host_of,
    "number": "{:,}".format,
    "percent": "{:.0%}".format,
    "plotted": _plotted,
    "size_label": _size_label,
}
