"""The tables of `history.db`, and what workers pack for them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import NamedTuple

import numpy as np

COUNT_BITS = 4

MIGRATIONS = (
    """
    CREATE TABLE settings(name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
    -- Numbers count from 0, and a parent's is lower than its child's. `parents` is numbers as int32.
    CREATE TABLE commits(number INTEGER PRIMARY KEY, id BLOB NOT NULL UNIQUE, time INTEGER, parents BLOB);
    CREATE TABLE paths(number INTEGER PRIMARY KEY, name BLOB NOT NULL);
    CREATE TABLE authors(number INTEGER PRIMARY KEY, identity BLOB NOT NULL);
    -- One table for each tier. The lengths are counts of terms, and `paths` is numbers as int32.
    CREATE TABLE words(
        number INTEGER PRIMARY KEY, author INTEGER,
        subject_length INTEGER, body_length INTEGER, paths_length INTEGER, paths BLOB
    );
    -- `removed` is 4 bytes for each word that the commit took out of code. NULL if a blob was absent.
    CREATE TABLE names(number INTEGER PRIMARY KEY, length INTEGER, removed BLOB);
    CREATE TABLE vectors(number INTEGER PRIMARY KEY, vector BLOB NOT NULL);
    -- A term's postings in one batch of commits, as uint32: the commit's number, then 4 bits of count.
    CREATE TABLE postings(
        term TEXT, field INTEGER, batch INTEGER, packed BLOB, PRIMARY KEY (term, field, batch)
    ) WITHOUT ROWID;
    -- Results that follow from commits and blobs alone, by a hash of their inputs. The oldest go first.
    CREATE TABLE kept(number INTEGER PRIMARY KEY, key BLOB NOT NULL UNIQUE, value BLOB NOT NULL);
    """,
)


class Field(IntEnum):
    """The parts of a commit that have terms."""

    SUBJECT = 0
    BODY = 1
    PATHS = 2
    NAMES = 3


class Words(NamedTuple):
    """What a commit's message and list of files give."""

    number: int
    author: str
    lengths: tuple[int, ...]  # Of the subject, the body and the paths.
    paths: list[str]


class Names(NamedTuple):
    """What a commit's hunks give."""

    number: int
    length: int
    removed: bytes | None


Postings = list[tuple[str, int, int, bytes]]


def pack_postings(field: Field, counts: Iterable[tuple[int, Mapping[str, int]]], batch: int) -> Postings:
    """`counts` has commits' numbers, each with how often it has each term."""
    by_term: defaultdict[str, list[int]] = defaultdict(list)
    most = (1 << COUNT_BITS) - 1
    for number, terms in counts:
        for term, count in terms.items():
            by_term[term].append(number << COUNT_BITS | (count if count < most else most))
    return [(term, int(field), batch, np.array(each, "<u4").tobytes()) for term, each in by_term.items()]
