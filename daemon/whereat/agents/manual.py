"""Looks up sections of whereat's own manual."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_HEADING = re.compile(r"(#{1,3}) +(.+)")
# An example's output is about some repository, and not about whereat.
_OUTPUT = re.compile(r"^(`{3,})text$.*?^\1$", re.MULTILINE | re.DOTALL)
_HEADING_WEIGHT = 4
# Words of the question's grammar, which would otherwise match headings such as "What it does".
_FILLER = re.compile(
    r"an?|and|are|can|do|does|for|how|i|in|is|it|my|of|the|to|set|up|what|whereat|which|why|with"
)


class Section(NamedTuple):
    page: str
    line: int
    heading: str
    text: str


def sections() -> list[Section]:
    """A wheel has the pages inside the package, and a checkout at its top."""
    package = Path(__file__).parent.parent
    folder = package / "manual" if (package / "manual").is_dir() else package.parent.parent / "docs"
    return [section for page in sorted(folder.glob("*.md")) for section in _split(page)]


def search(question: str) -> list[Section]:
    """The sections that answer a question, best first.

    A word that names a page, such as `languages`, is too common in the others for BM25 to value it. So that
    page leads: first its sections with another of the words in their heading, then the rest in their order.
    """
    # Only here, as the list of tools must be ready at once.
    import apsw

    words = [word for word in re.findall(r"\w+", question.lower()) if not _FILLER.fullmatch(word)]
    every_section = sections()
    with contextlib.closing(apsw.Connection(":memory:")) as database:
        database.execute("CREATE VIRTUAL TABLE manual USING fts5(page, heading, text, tokenize=porter)")
        rows = [
            (each.page.removesuffix(".md"), each.heading, _OUTPUT.sub("", each.text))
            for each in every_section
        ]
        database.executemany("INSERT INTO manual VALUES (?, ?, ?)", rows)

        def holding(columns: str, some: list[str]) -> list[int]:
            wanted = " OR ".join(f'"{word}"' for word in some or [""])
            query = "SELECT rowid - 1 FROM manual(?) ORDER BY bm25(manual, 0, ?)"
            return [
                place for (place,) in database.execute(query, (f"{{{columns}}}: ({wanted})", _HEADING_WEIGHT))
            ]

        named = sorted(holding("page", words))
        headed = holding("heading", [word for word in words if not holding("page", [word])])
        ranked = [*(place for place in headed if place in named), *named, *holding("heading text", words)]
    return [every_section[place] for place in dict.fromkeys(ranked)]


def _split(page: Path) -> Iterator[Section]:
    lines = page.read_text(encoding="utf-8").splitlines()
    starts, fenced = [], False
    for number, line in enumerate(lines):
        fenced ^= line.startswith("```")
        if not fenced and (heading := _HEADING.match(line)):
            starts.append((number, heading[2]))
    for (start, name), (end, _) in zip(starts, [*starts[1:], (len(lines), "")], strict=False):
        if text := "\n".join(lines[start + 1 : end]).strip():
            yield Section(page.name, start + 1, name, text)
