"""Fills the templates. Every value is escaped, and no page has an inline script or an outside asset."""

import functools
import re
import time
import zlib
from collections.abc import Mapping, Sequence
from importlib import resources
from typing import NamedTuple

import jinja2
from markupsafe import Markup, escape
from starlette.responses import HTMLResponse, RedirectResponse, Response

from whereat.agents.access import Repository
from whereat.gateway.http.endpoints import HttpRequest, headers_of, status_of
from whereat.gateway.http.place import EVERY_REPOSITORY, Place
from whereat.pool.text import host_of
from whereat.protocol import commit_words, gaps, snippets
from whereat.protocol.errors import WhereatError
from whereat.protocol.exact_names import READABLE
from whereat.protocol.requests.pool import CurvePoint

_UNITS = (("year", 31_557_600), ("month", 2_629_800), ("day", 86_400), ("hour", 3600), ("minute", 60))
# The media type of each asset, and the files that it is joined from.
_ASSETS = {"style.css": ("text/css", "style.css", "code.css"), "script.js": ("text/javascript", "script.js")}


class PageFrame(NamedTuple):
    """What is around every page."""

    tabs: Mapping[str, str]  # Titles by path.
    namespace: str | None = None
    signs_in: bool = False
    offered: Sequence[Repository] = ()  # What the search box can search.
    place: Place = Place()  # The repository and the branch that the search box and the tabs keep.
    query: str = ""

    def searching(self, request: HttpRequest, offered: Sequence[Repository]) -> "PageFrame":
        """With the search box as the request left it."""
        fields = {name: value for name, value in request.fields.items() if name != "path_bytes"}
        asked = Place.named_by(fields)
        is_offered = asked.repository in (EVERY_REPOSITORY, *(each.name for each in offered))
        place = Place(asked.repository, asked.branch) if is_offered else self.place
        return self._replace(offered=offered, place=place, query=fields.get("q", ""))


def page(template: str, frame: PageFrame, path: str, **values: object) -> Response:
    return HTMLResponse(_filled(template, frame=frame, path=path, **values))


def failure(error: WhereatError, frame: PageFrame, path: str, wanted: str = "/") -> Response:
    """`wanted` is where to go on to after signing in."""
    template = "login" if error.code == "unauthorized" and frame.signs_in else "error"
    return failed(page(template, frame, path, error=error, wanted=wanted), error)


def failed(response: Response, error: WhereatError) -> Response:
    """A page that tells of a failure, with that failure's status."""
    response.status_code = status_of(error)
    response.headers.update(headers_of(error))
    return response


def redirect(address: str) -> Response:
    return RedirectResponse(address, 303)


def asset(name: str) -> Response:
    """A page names it with a checksum, so a browser may keep it."""
    return Response(_content(name), headers={"Cache-Control": "max-age=86400"}, media_type=_ASSETS[name][0])


@functools.cache
def _content(asset: str) -> bytes:
    folder = resources.files("whereat.gateway.http") / "static"
    return b"\n".join((folder / name).read_bytes() for name in _ASSETS[asset][1:])


def short_name(repository: str) -> str:
    """The dashboard's repositories are named by their whole paths."""
    return repository.rpartition("/")[2] if repository.startswith("/") else repository


def _filled(template: str, **values: object) -> bytes:
    # A file's name may hold bytes that are not UTF-8.
    return _templates.get_template(f"{template}.html").render(values).encode(errors=READABLE)


def ago(moment: float) -> str:
    age = int(time.time() - moment)
    spans = ((age // seconds, unit) for unit, seconds in _UNITS if age >= seconds)
    return next((f"{count} {unit}{'s' * (count > 1)} ago" for count, unit in spans), "just now")


def _with_code(message: str) -> Markup:
    """A message's backticks, as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(message))))


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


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
    "ago": ago,
    "asset": lambda name: f"/{name}?{zlib.crc32(_content(name)):x}",
    "counted": _counted,
    "day": commit_words.day,
    "host": host_of,
    "number": "{:,}".format,
    "percent": "{:.0%}".format,
    "plotted": _plotted,
    "qualified": snippets.qualified,
    "section": snippets.section_of,
    "short_id": lambda commit: commit[: commit_words.SHORT_ID],
    "short_name": short_name,
    "size_label": _size_label,
    "why_broken": gaps.why_broken,
    "with_code": _with_code,
}
_templates.globals |= {"Place": Place, "EVERY_REPOSITORY": EVERY_REPOSITORY}
