"""The `[pool]` table of the settings."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from whereat import settings

OPENROUTER = "https://openrouter.ai/api/v1"

ProviderName = Literal["brave", "tavily", "exa", "searxng"]
_Share = Annotated[float, Meta(ge=0, le=1)]
_Seconds = Annotated[float, Meta(gt=0, le=3600)]
_Days = Annotated[float, Meta(ge=0)]


class PoolSettings(msgspec.Struct, frozen=True):
    providers: tuple[ProviderName, ...] = ("brave", "tavily", "exa", "searxng")
    brave_api_key: str = ""
    brave_url: str = "https://api.search.brave.com"
    tavily_api_key: str = ""
    tavily_url: str = "https://api.tavily.com"
    exa_api_key: str = ""
    exa_url: str = "https://api.exa.ai"
    searxng_url: str = ""
    search_seconds: _Seconds = 10
    max_sources: Annotated[int, Meta(ge=1, le=20)] = 5

    llm_url: str = OPENROUTER
    llm_api_key: str = ""
    llm_model: str = "openai/gpt-4o-mini"
    llm_seconds: _Seconds = 45
    llm_max_tokens: Annotated[int, Meta(ge=16, le=100_000)] = 800
    min_answer_words: Annotated[int, Meta(ge=1)] = 1
    min_citations: Annotated[int, Meta(ge=1)] = 1

    secret_min_length: Annotated[int, Meta(ge=8)] = 20
    secret_min_entropy: Annotated[float, Meta(ge=0, le=8)] = 3.0
    dense_secret_count: Annotated[int, Meta(ge=1)] = 3
    dense_secret_share: _Share = 0.3

    serve_similar: bool = True
    min_similarity: _Share = 0.75
    max_loose_words: Annotated[int, Meta(ge=0)] = 3
    related_similarity: _Share = 0.7

    expiry_days: _Days = 90
    latest_expiry_days: _Days = 1

    @property
    def chain(self) -> list[ProviderName]:
        """The search providers that are configured, in the order to try them."""
        needs = {
            "brave": self.brave_api_key,
            "tavily": self.tavily_api_key,
            "exa": self.exa_api_key,
            "searxng": self.searxng_url,
        }
        return [name for name in dict.fromkeys(self.providers) if needs[name]]

    @property
    def distiller(self) -> str | None:
        """The language model, if there is one. A server of the user's own needs no key."""
        usable = self.llm_api_key or self.llm_url.rstrip("/") != OPENROUTER
        return self.llm_model if usable and self.llm_url and self.llm_model else None


def configured() -> PoolSettings:
    return settings.section("pool", PoolSettings)
