"""What is written to the content store, packed by workers so that the writer only inserts."""

import hashlib
from dataclasses import dataclass
from typing import NamedTuple

import msgpack
import numpy as np
import zstandard

from whereat.analysis.extraction import NO_READER
from whereat.analysis.model import MAX_CHUNKS, MAX_SYMBOLS, Analysis, Structure
from whereat.protocol.reasons import Reason

LONGEST_SHOWN_LINE = 1000
# In place of a vector's key: the chunk needs none, or has not had its turn.
NO_CARD, CARD_NOT_MADE = 0, 1

# Making one takes as long as compressing a file. Only workers pack, and each has one thread.
_compressor = zstandard.ZstdCompressor(1)


class Key(NamedTuple):
    """All that decides a file's analysis: its git blob id, and what its path says of it."""

    blob: bytes
    encoding: str
    language: str


class PackedUses(NamedTuple):
    """What only references and dependencies need of an analysis, and a draft lacks."""

    names: str
    imports: bytes
    facts: bytes


@dataclass(frozen=True)
class PackedAnalysis:
    text: bytes
    size: int
    language: str
    note: str
    chunks: bytes
    terms: list[str]
    symbols: list[tuple[str | int, ...]]
    symbol_count: int  # Without those of configuration.
    uses: PackedUses | None  # None for a draft.


@dataclass(frozen=True)
class Record:
    """One blob: why it has no text, or its text's hash and, unless the store has it already, the analysis."""

    key: Key
    reason: str = ""
    encoding: str = ""
    text_hash: bytes = b""
    analysis: PackedAnalysis | None = None

    @property
    def is_lasting(self) -> bool:
        """Not if a library seemed to be installed and could not be imported. A restart tries again."""
        return self.reason != Reason.NO_EXTRA or self.key.encoding == NO_READER


@dataclass(frozen=True)
class Embedded:
    """The key of each chunk's card in some analyses, and the vectors that the store lacked."""

    cards: dict[int, list[int]]
    vectors: dict[int, bytes]


def hash_text(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()[:20]


def card_key(model: str, card: str) -> int:
    if not card:
        return NO_CARD
    return int.from_bytes(hashlib.sha256(f"{model}\0{card}".encode()).digest()[:8], signed=True)


def pack(text: str, analysis: Analysis, is_draft: bool = False) -> PackedAnalysis:
    data, structure = text.encode(errors="replace"), analysis.structure
    symbols = (structure.symbols + analysis.configuration)[:MAX_SYMBOLS]
    lines = text.split("\n") if symbols else []
    return PackedAnalysis(
        text=_compressor.compress(data),
        size=len(data),
        language=analysis.language,
        note=analysis.note,
        chunks=np.array(analysis.chunks[:MAX_CHUNKS], "<i4").tobytes(),
        terms=analysis.terms[:MAX_CHUNKS],
        symbols=[(*s, lines[s.line - 1][:LONGEST_SHOWN_LINE]) for s in symbols],
        symbol_count=len(symbols) - len(analysis.configuration),
        uses=None if is_draft else pack_uses(structure),
    )


def pack_uses(structure: Structure) -> PackedUses:
    return PackedUses(
        names=" ".join(structure.names),
        imports=msgpack.packb(structure.imports) if structure.imports else b"",
        facts=_compressor.compress(structure.facts) if structure.facts else b"",
    )
