"""Finds, with no labels, how much evidence a query needs in one corpus, and keeps that with its index."""

import contextlib
import logging
import random
import string
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import msgspec
import numpy as np

from whereat.analysis.roles import Role
from whereat.analysis.stop_words import STOP_WORDS
from whereat.analysis.terms import words
from whereat.logs import tolerating
from whereat.search.anchors.evidence import Anchors
from whereat.search.ranking.corpus import Corpus
from whereat.search.ranking.matches import Matches
from whereat.search.ranking.query import parse
from whereat.search.ranking.ranker import Method, Ranking
from whereat.search.ranking.semantic import Model, VectorScores
from whereat.store import database
from whereat.store.view import View

DEFAULT_FLOOR = 0.0
_NOTE = "calibration"
_VERSION = 2
_PROBES = 48
_FEWEST_PROBES = 8
_GIBBERISH = 12
_PROBE_WORDS = 5
_MOST_MOVED = 2.0
_MARGIN = 1.0
_STALE_AT = 0.2
_OFF_TOPIC = (
    "when is the best season to prune apple trees",
    "how many moons orbit the planet Neptune",
    "who painted the ceiling of that famous chapel",
    "rules for a penalty kick in a football match",
    "why did the western Roman empire collapse",
    "how do whales sleep without drowning",
    "tuning a violin by ear",
    "what causes the northern lights",
    "knitting a wool scarf for beginners",
    "how deep should fence posts be set in clay soil",
    "difference between a frog and a toad",
    "how are volcanic islands formed",
    "change the brake pads on a mountain bike",
    "what is the offside rule in ice hockey",
    "remove a red wine stain from a carpet",
    "how do bees find their way back to the hive",
    "best opening moves for black in chess",
    "why does bread dough need to rest",
    "symptoms of altitude sickness",
    "how was the great wall built",
    "glazing and firing stoneware pots",
    "reading a tide table before sailing",
    "what do the lines on a weather map mean",
    "teach a child to swim",
)

log = logging.getLogger(__name__)
_refresher = ThreadPoolExecutor(1, "calibration")
_refreshing = threading.Lock()


class Calibration(msgspec.Struct, frozen=True):
    """`kept` and `refused` are the shares of the corpus's own probes and of the foreign ones."""

    version: int
    floor: float
    kept: float
    refused: float
    probes: int
    chunks: int
    vectors: int
    model: str | None


def calibrate(view: View, model: Model | None, check: Callable[[], None] = lambda: None) -> Calibration:
    corpus = Corpus(view, view.table["chunks"] > 0)

    def evidence(texts: list[str]) -> list[float]:
        found = []
        for query in map(parse, texts):
            check()
            vectors = [VectorScores(corpus.targets(model.recipe), model.embed(query.text))] if model else []
            matches = Matches(corpus, query)
            found.append(max(Ranking(matches, Anchors(matches), vectors, Method()).evidence, -100))
        return found

    chance = random.Random(0)
    own = np.array(evidence(_own_probes(corpus, chance)))
    foreign = np.array(evidence([*_OFF_TOPIC, *(_gibberish(chance) for _ in range(_GIBBERISH))]))
    floor = DEFAULT_FLOOR
    if len(own) >= _FEWEST_PROBES:
        # Quantiles, since somebody's notes may well be about bread or chess.
        least, most = np.quantile(foreign, 0.9) + _MARGIN, np.quantile(own, 0.1) - _MARGIN
        wanted = np.clip(DEFAULT_FLOOR, least, most) if least <= most else (least + most) / 2
        floor = float(np.clip(wanted, DEFAULT_FLOOR - _MOST_MOVED, DEFAULT_FLOOR + _MOST_MOVED))
    kept, refused = (own >= floor).sum() / max(len(own), 1), (foreign < floor).mean()
    figures = (round(float(figure), 3) for figure in (floor, kept, refused))
    found = Calibration(_VERSION, *figures, len(own), *_state(view, model))  # type: ignore[call-arg, arg-type]
    view.about.notes[_NOTE] = msgspec.json.encode(found)
    return found


def floor_of(view: View, model: Model | None, refresh: bool) -> float:
    """The stored floor. With `refresh`, one that is missing or stale is made again behind this query."""
    stored = None
    with contextlib.suppress(KeyError, msgspec.DecodeError):
        stored = msgspec.json.decode(view.about.notes[_NOTE], type=Calibration)
    if not stored and not refresh:
        return DEFAULT_FLOOR
    chunks, vectors, name = _state(view, model)
    usable = stored if stored and (stored.version, stored.model) == (_VERSION, name) else None
    moved = usable and max(abs(chunks - usable.chunks), abs(vectors - usable.vectors))
    stale = not usable or (moved or 0) > _STALE_AT * usable.chunks
    if refresh and stale and not view.about.pending_files and _refreshing.acquire(blocking=False):
        _refresher.submit(_refresh, view, model)
    return usable.floor if usable else DEFAULT_FLOOR


def _refresh(view: View, model: Model | None) -> None:
    try:
        # The repository may have been closed meanwhile, and the default floor still serves.
        with tolerating(*database.FAILURES):
            calibrate(view, model)
    except Exception:
        log.exception("Could not calibrate %s", view.about.root)
    finally:
        _refreshing.release()


def _state(view: View, model: Model | None) -> tuple[int, int, str | None]:
    vectors = int(np.count_nonzero(view.vectors(model.recipe)[1])) if model else 0
    return len(view.chunks.file), vectors, model.recipe.name if model and vectors else None


def _own_probes(corpus: Corpus, chance: random.Random) -> list[str]:
    """Vague memories of the corpus: a few words of one chunk, and one that is not in it."""
    view, chunks = corpus.view, corpus.view.chunks
    usual = np.flatnonzero(corpus.facts.role[chunks.file] <= Role.DOCS)
    pool = usual if len(usual) >= _PROBES else np.arange(len(chunks.file))
    probes, stray = [], ""
    for chunk in pool[chance.sample(range(len(pool)), min(len(pool), _PROBES))].tolist():
        text = " ".join(view.lines(chunks.file.item(chunk))[chunks.line[chunk] - 1 : chunks.end_line[chunk]])
        found = [
            word for word in dict.fromkeys(words(text[:3000])) if len(word) > 2 and word not in STOP_WORDS
        ]
        if len(found) >= _PROBE_WORDS:
            places = sorted(chance.sample(range(len(found)), _PROBE_WORDS))
            probes.append(" ".join([*(found[place] for place in places), stray]))
            stray = chance.choice(found)
    return probes


def _gibberish(chance: random.Random) -> str:
    lengths = [chance.randint(4, 9) for _ in range(chance.randint(1, 4))]
    return " ".join("".join(chance.choices(string.ascii_lowercase, k=length)) for length in lengths)
