"""What a worker does for the vector tier: analyses to cards, and the cards that are new to vectors."""

import contextlib
import functools
from collections.abc import Sequence

from whereat.analysis.cards import cards, condensed
from whereat.analysis.detection import PROSE_LANGUAGES
from whereat.embedding.embedder import Embedder
from whereat.embedding.model import REMEDY, ModelFiles, ModelSettings
from whereat.protocol.errors import WhereatError
from whereat.store.reader import ContentReader
from whereat.store.records import CARD_NOT_MADE, NO_CARD, card_key
from whereat.store.vectors import quantize


def make_cards(
    store_path: str, model: str, work: Sequence[tuple[int, bool]], condenses: bool
) -> tuple[dict[int, list[int]], dict[int, str]]:
    """The keys of some analyses' cards, and the cards that have no vector yet.

    `work` has analyses, each with whether all of its chunks are wanted or only the first. `condenses` is
    about cards of prose. Their keys stay those of the whole cards, since a vector of either serves as well.
    """
    keys: dict[int, list[int]] = {}
    wanted: dict[int, str] = {}
    with contextlib.closing(ContentReader(store_path)) as store:
        for analysis, whole in work:
            if found := store.analysed_text(analysis):
                text, language, chunks = found
                texts = cards(text, language, store.symbols(analysis), chunks if whole else chunks[:1])
                made = [card_key(model, card) for card in texts]
                is_condensed = condenses and language in PROSE_LANGUAGES
                wanted.update(zip(made, map(condensed, texts) if is_condensed else texts, strict=True))
                keys[analysis] = made + [CARD_NOT_MADE] * (len(chunks) - len(made))
        return keys, {key: wanted[key] for key in store.missing_vectors(wanted.keys() - {NO_CARD})}


def embed(settings: ModelSettings, files: ModelFiles, model: str, texts: dict[int, str]) -> dict[int, bytes]:
    vectors = _embedder(settings, files, model).embed(list(texts.values()))
    return dict(zip(texts, quantize(vectors), strict=True))


@functools.lru_cache(1)
def _embedder(settings: ModelSettings, files: ModelFiles, model: str) -> Embedder:
    embedder = Embedder(files, settings)
    if settings.identity != model:
        raise WhereatError("no_model", "The model's files changed while it was in use.", REMEDY)
    return embedder
