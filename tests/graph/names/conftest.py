"""Checks that take one string of several files, with `$0` for the cursor and marks under names.

A comment line marks hits in the line above: `^^^` for `resolved`, `~~~` for `likely`, `???` for `name_only`.
"""

import re

import pytest

from tests.harness import split_files

MARKS = {"^": "resolved", "~": "likely", "?": "name_only"}
MARK_LINE = re.compile(r"\s*(#|//|--)[\s^~?]+$")


def read_marks(text):
    files, cursor, marks = {}, {}, {}
    for path, body in split_files(text).items():
        lines = []
        for line in body.splitlines():
            if MARK_LINE.match(line):
                for run in re.finditer(r"\^+|~+|\?+", line):
                    marks[path, len(lines), run.start() + 1] = MARKS[run[0][0]]
                continue
            lines.append(line.replace("$0", ""))
            if "$0" in line:
                cursor = {"path": path, "line": len(lines), "column": line.index("$0") + 1}
        files[path] = "\n".join(lines) + "\n"
    return files, cursor, marks


@pytest.fixture
def check(repo):
    def run(method, text, **params):
        files, cursor, marks = read_marks(text)
        hits = repo.write(files).hits(method, **cursor, **params)
        found = {(hit["path"], hit["line"], hit["column"]): hit.get("certainty", "resolved") for hit in hits}
        assert found == marks
        assert len(hits) == len(marks)
        return hits

    return run


@pytest.fixture
def check_references(check):
    return lambda text, **params: check("references", text, min_certainty="name_only", **params)


@pytest.fixture
def check_definition(check):
    return lambda text, **params: check("definition", text, **params)
