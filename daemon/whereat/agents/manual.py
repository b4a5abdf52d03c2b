"""Looks up sections of whereat's own manual."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import apsw

_HEADING = re.compile(r"(#{1,3}) +(.+)")
# An example's output is about some repository, and not about whereat.
_OUTPUT = re.compile(r"^(`{3,})text$.*?^\1$", re.MULTILINE | re.DOTALL)
_PAGE_WEIGHT, _HEADING_WEIGHT, _TEXT_WEIGHT = 4, 4, 1
# Words of the question's grammar, which would otherwise match headings such as "What it does".
_FILLER = re.compile(r"an?|and|are|can|do|does|for|how|i|in|is|it|my|of|the|to|what|whereat|which|why|with")


class Section(NamedTuple):
    page: str
    title: str  # The page's first heading.
    line: int
    heading: str
    text: str


def sections() -> list[Section]:
    """A wheel has the pages inside the package, and a checkout at its top."""
    package = Path(__file__).parent.parent
    folder = package / "manual" if (package / "manual").is_dir() else package.parent.parent / "docs"
    return [section for page in sorted(folder.glob("*.md")) for section in _split(page)]


def search(question: str) -> list[Section]:
    """The sections that share words with the question, best first."""
    words = [word for word in re.findall(r"\w+", question.lower()) if not _FILLER.fullmatch(word)]
    found = sections()
    with contextlib.closing(apsw.Connection(":memory:")) as database:
        database.execute("CREATE VIRTUAL TABLE manual USING fts5(page, heading, text, tokenize=porter)")
        database.executemany(
            "INSERT INTO manual VALUES (?, ?, ?)",
            [(f"{s.page} {s.title}", s.heading, _OUTPUT.sub("", s.text)) for s in found],
        )
        rows = database.execute(
            "SELECT rowid FROM manual WHERE manual MATCH ? ORDER BY bm25(manual, ?, ?, ?)",
            (" OR ".join(f'"{word}"' for word in words or [""]), _PAGE_WEIGHT, _HEADING_WEIGHT, _TEXT_WEIGHT),
        )
        return [found[number - 1] for (number,) in rows]


def _split(page: Path) -> Iterator[Section]:
    lines = page.read_text(encoding="utf-8").splitlines()
    starts, fenced = [], False
    for number, line in enumerate(lines):
        fenced ^= line.startswith("```")
        if not fenced and (heading := _HEADING.match(line)):
            starts.append((number, heading[2]))
    for (start, name), (end, _) in zip(starts, [*starts[1:], (len(lines), "")], strict=False):
        if text := "\n".join(lines[start + 1 : end]).strip():
            yield Section(page.name, starts[0][1], start + 1, name, text)
