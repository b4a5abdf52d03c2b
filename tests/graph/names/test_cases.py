"""Each language's own rules, through the daemon. The cases are in `cases/`, one file for each kind of rule.

`=== title` starts a case, and `#- path` each of its files. `§0` stands before the name of a definition, `§1`
before each use that must be `resolved`, and `§2` before each that must be `likely`. No other use is a hit.
"""

import re
from pathlib import Path

import pytest

from tests.harness import split_files

MARK = re.compile(r"§([012])")
CASES = {
    f"{file.stem}: {title}": split_files(body)
    for file in sorted(Path(__file__).with_name("cases").glob("*.txt"))
    for title, _, body in (
        case.partition("\n") for case in ("\n" + file.read_text("utf-8")).split("\n=== ")[1:]
    )
}


def marks(files):
    for path, text in files.items():
        for number, line in enumerate(text.split("\n"), 1):
            for before, mark in enumerate(MARK.finditer(line)):
                yield (path, number, mark.start() + 1 - 2 * before), int(mark[1])


@pytest.mark.parametrize("title", CASES)
def test_references(repo, title):
    repo.write({path: MARK.sub("", text) for path, text in CASES[title].items()})
    places = dict(marks(CASES[title]))
    ((path, line, column),) = (place for place, mark in places.items() if mark == 0)

    hits = repo.hits("references", path=path, line=line, column=column)

    uses = {place: ("resolved", "likely")[mark - 1] for place, mark in places.items() if mark}
    assert {(hit["path"], hit["line"], hit["column"]): hit["certainty"] for hit in hits} == uses
