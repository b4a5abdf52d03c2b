"""References and dependencies across files in each language, through the daemon.

Each folder of `navigation.txt` is one repository. `$0` stands before the name of a definition, `$1` before
each use that must be `resolved`, and `$2` before each that must be `likely`. No other use is a hit.
The files with such a use depend on the file of the definition, and no others do.
"""

import re
from collections import defaultdict
from pathlib import Path

import pytest

from tests.harness import split_files

MARK = re.compile(r"\$([012])")
CASES = defaultdict(dict)
for name, text in split_files((Path(__file__).parent / "navigation.txt").read_text("utf-8")).items():
    case, _, path = name.partition("/")
    CASES[case][path] = text


def marks(files):
    for path, text in files.items():
        for number, line in enumerate(text.split("\n"), 1):
            for before, mark in enumerate(MARK.finditer(line)):
                yield (path, number, mark.start() + 1 - 2 * before), int(mark[1])


@pytest.mark.parametrize("case", CASES)
def test_references_and_dependents(repo, case):
    repo.write({path: MARK.sub("", text) for path, text in CASES[case].items()})
    places = dict(marks(CASES[case]))
    ((path, line, column),) = (place for place, mark in places.items() if mark == 0)
    uses = {place: ("resolved", "likely")[mark - 1] for place, mark in places.items() if mark}

    hits = repo.hits("references", path=path, line=line, column=column)
    assert {(hit["path"], hit["line"], hit["column"]): hit["certainty"] for hit in hits} == uses
    dependents = repo.paths("dependencies", target=path, direction="in", depth=1)
    assert set(dependents) == {place[0] for place in uses} - {path}
