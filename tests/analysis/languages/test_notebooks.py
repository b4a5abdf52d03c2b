"""A notebook's code cells are analysed in their places in the file, however it was saved."""

import json

import pytest

from whereat.analysis.syntax import structure

CODE = '''\
%matplotlib inline
!pip install "shop"
from shop import tax
class Cart:
\tdef total(self, label="é\\"s", \\
\t          size=1):
\t\t"""Adds up."""
\t\treturn f"""
{tax(size)} def quoted(): pass"""
'''


def notebook(split):
    cells = [
        ("markdown", "def prose(): pass"),
        ("code", CODE),
        ("code", ""),
        ("code", "%%bash\nshell=1"),
        ("code", "%%time\nlast = Cart()"),
    ]
    outputs = [{"text": ['"cell_type": "code", "source": "def printed(): pass"}']}]
    return {"cells": [{"cell_type": kind, "outputs": outputs, "source": split(text)} for kind, text in cells]}


def lines_of(text):
    return text.splitlines(keepends=True)


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(notebook(lines_of), indent=1, ensure_ascii=False),
        json.dumps(notebook(lines_of)),
        json.dumps(notebook(lambda text: lines_of(text.replace("\n", "\r\n"))), indent=4),
        json.dumps(notebook(str), indent=2),
        json.dumps({"cells": [dict(reversed(cell.items())) for cell in notebook(str)["cells"]]}),
    ],
    ids=["as Jupyter saves", "one line", "CRLF", "one string a cell", "source first"],
)
def test_cells(text):
    found = structure(text, "notebook")
    assert [(s.container, s.name) for s in found.symbols] == [("", "Cart"), ("Cart", "total"), ("", "last")]
    lines = text.split("\n")
    assert all(lines[s.line - 1].startswith(s.name, s.column - 1) for s in [*found.symbols, *found.imports])
    assert [each[:3] for each in found.imports] == [("shop", "tax", "tax")]
    assert found.symbols[1].doc == "Adds up."
    assert found.symbols[1].signature.startswith("def total(self, label=")
    assert not {"pip", "matplotlib", "quoted", "printed", "n", "t"} & set(found.names)


@pytest.mark.parametrize("text", ["", "}{", "[1]", '{"cell_type": "code", "source": ["def cut('])
def test_a_broken_notebook_has_no_symbols(text):
    assert structure(text, "notebook").symbols == []
