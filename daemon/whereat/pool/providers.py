"""Searches the web through the first configured provider that answers."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass

import msgspec

from whereat.pool.entries import Source
from whereat.pool.exchange import Request, ServiceError, exchange
from whereat.pool.scrubbing import MARK
from whereat.pool.settings import PoolSettings, ProviderName
from whereat.pool.text import is_web_address
from whereat.protocol.errors import WhereatError

# Brave refuses more than this.
_MOST_WORDS, _MOST_CHARACTERS = 50, 400


class _Result(msgspec.Struct):
    url: str | None = None
    title: str | None = None
    description: str | None = None
    content: str | None = None
    text: str | None = None


class _Results(msgspec.Struct):
    results: list[_Result]
    unresponsive_engines: list[object] = []


class _BraveReply(msgspec.Struct):
    web: _Results | None = None


def _brave(query: str, settings: PoolSettings) -> list[Source]:
    request = Request(
        settings.brave_url,
        "/res/v1/web/search",
        {"X-Subscription-Token": settings.brave_api_key},
        query={"q": query, "count": settings.max_sources, "text_decorations": "false"},
    )
    web = exchange(request, _BraveReply, settings.search_seconds).web

    def plain(markup: str | None) -> str:
        return html.unescape(re.sub("</?strong>", "", markup or ""))

    return [Source(plain(r.title), r.url or "", plain(r.description)) for r in (web.results if web else [])]


def _tavily(query: str, settings: PoolSettings) -> list[Source]:
    request = Request(
        settings.tavily_url,
        "/search",
        {"Authorization": f"Bearer {settings.tavily_api_key}"},
        body={"query": query, "max_results": settings.max_sources},
        statuses=dict.fromkeys((432, 433), "the quota is spent"),
    )
    return _listed(request, settings)


def _exa(query: str, settings: PoolSettings) -> list[Source]:
    request = Request(
        settings.exa_url,
        "/search",
        {"x-api-key": settings.exa_api_key},
        body={
            "query": query,
            "numResults": settings.max_sources,
            "contents": {"text": {"maxCharacters": 1500}},
        },
    )
    return _listed(request, settings)


def _searxng(query: str, settings: PoolSettings) -> list[Source]:
    request = Request(
        settings.searxng_url,
        "/search",
        # Unquoted, a word that starts with one of these picks an engine, a language or a timeout.
        query={"q": re.sub(r"(?<!\S)[!:<]\S+", r'"\g<0>"', query), "format": "json"},
        statuses={403: "JSON is off: add `json` to `search.formats` in its settings.yml"},
    )
    return _listed(request, settings)


def _listed(request: Request, settings: PoolSettings) -> list[Source]:
    reply = exchange(request, _Results, settings.search_seconds)
    if reply.unresponsive_engines and not reply.results:
        raise ServiceError("its engines did not answer")
    return [Source(r.title or "", r.url or "", r.content or r.text or "") for r in reply.results]


_PROVIDERS: dict[ProviderName, Callable[[str, PoolSettings], list[Source]]] = {
    "brave": _brave,
    "tavily": _tavily,
    "exa": _exa,
    "searxng": _searxng,
}


@dataclass(frozen=True)
class WebResults:
    provider: str
    sources: tuple[Source, ...]
    failures: list[str]  # of the providers before it


class NoProviderAnswered(WhereatError):
    """Its message names providers and their reasons, and never a key or an address."""


def search(question: str, settings: PoolSettings) -> WebResults:
    query = " ".join(question.replace(MARK, " ").split()[:_MOST_WORDS])[:_MOST_CHARACTERS]
    failures, all_answered = [], True
    for name in settings.chain:
        try:
            results = _PROVIDERS[name](query, settings)
        except ServiceError as error:
            failures.append(f"{name}: {error}")
            all_answered = False
            continue
        usable: dict[str, Source] = {}
        for source in results:
            if is_web_address(source.url) and (source.snippet.strip() or source.title.strip()):
                usable.setdefault(source.url, source.cleaned())
        if usable:
            return WebResults(name, tuple(usable.values())[: settings.max_sources], failures)
        failures.append(f"{name}: no results")
    if all_answered:
        raise WhereatError("no_results", "The web search found nothing.", "Try fewer or other words.")
    raise NoProviderAnswered(
        "unavailable",
        f"No search provider answered ({'; '.join(failures)}).",
        "Try again later, or check the keys and addresses under [pool] in the settings.",
    )
