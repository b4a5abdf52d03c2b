"""The page of the commits that changed a symbol, a file, a folder or anything, or that match some words."""

from starlette.responses import Response

from whereat.gateway.http import rendering
from whereat.gateway.http.browser import patches
from whereat.gateway.http.browser.reading import Reading
from whereat.gateway.http.place import as_sent
from whereat.protocol import commit_words, methods

_COMMITS_A_PAGE = 20


def commits(reading: Reading) -> Response:
    """`of` is a symbol of the file, or some of its lines, as `10-20`."""
    path, fields = reading.place.path, reading.request.fields
    part, words = fields.get("of", ""), fields.get("words", "")
    if inner := reading.within_submodule():
        return rendering.redirect(inner.url("/history", of=part))
    target = f"{path}:{part}" if path and part else path
    about = {"target": as_sent(target), "patch": True} if target else {"query": words}
    answer = reading.ask(methods.LOG, **about, offset=reading.offset, limit=_COMMITS_A_PAGE)
    reading.notices += commit_words.of_log(answer)
    listed = [
        (hit, commit_words.change_of(hit), patches.numbered(hit.get("patch", "").split("\n")))
        for hit in answer["results"]
    ]
    return reading.page(
        "history", "/history", answer=answer, listed=listed, part=part, words=words, size=_COMMITS_A_PAGE
    )
