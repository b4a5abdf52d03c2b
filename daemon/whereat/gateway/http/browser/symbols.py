"""The page of a name: its definitions and its uses. A file's page shows it in a panel."""

from starlette.responses import Response

from whereat.gateway.http.browser import excerpts
from whereat.gateway.http.browser.reading import Reading
from whereat.gateway.http.highlighting import highlighted
from whereat.gateway.http.place import as_sent
from whereat.protocol import gaps, methods

_USES_A_PAGE = 100
_MOST_DEFINITIONS = 50


def definition_and_uses(reading: Reading) -> Response:
    """`name` only titles the page where a place is given."""
    place, request = reading.place, reading.request
    position = {name: request.number(name) for name in ("line", "column")}
    name = request.fields.get("name", "")
    target: dict[str, object] = {"path": as_sent(place.path), **position} if place.path else {"name": name}
    target["library"] = place.library or None
    certainty = "name_only" if "guesses" in request.fields else "likely"
    defined = reading.ask(methods.DEFINITION, **target, limit=_MOST_DEFINITIONS)
    used = reading.ask(
        methods.REFERENCES, **target, min_certainty=certainty, offset=reading.offset, limit=_USES_A_PAGE
    )
    reading.notices += gaps.of_target(defined)
    found = reading.found_in(used)
    definitions = [
        (found.of(hit), hit, highlighted(hit["signature"] or hit["text"].strip(), found.of(hit).name))
        for hit in defined["results"]
    ]
    return reading.page(
        "symbol",
        "/tree",
        name=name or next((hit["name"] for hit in (*defined["results"], *used["results"])), "This place"),
        defined=defined,
        definitions=definitions,
        used=used,
        files=excerpts.by_file((found, hit) for hit in used["results"]),
        size=_USES_A_PAGE,
        kept={**position, "name": name, "guesses": request.fields.get("guesses")},
    )
