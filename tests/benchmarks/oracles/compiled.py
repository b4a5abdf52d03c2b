"""Asks javac and go/types what every name means, through Uses.java and uses.go, and turns that round.

Each prints lines of fields between tabs, where a place is a path, a line and a column:
`symbol PLACE NAME`, `use PLACE SYMBOL'S-PLACE`, and `unjudged PLACE` for a name that it cannot resolve.
"""

import random
import subprocess
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from tests.benchmarks.oracles import Case, remembered

FOLDER = Path(__file__).parent


class Compiler(NamedTuple):
    NAME: str
    SUFFIXES: tuple
    command: list

    def cases(self, root, options):
        files = sorted(file for file in root.rglob("*") if file.suffix in self.SUFFIXES)
        files = [file for file in files if file.name != "module-info.java"]
        with remembered(options.cache, self.NAME, [*files, self.command[-1]]) as known:
            if "lines" not in known:
                paths = "".join(f"{file.relative_to(root)}\n" for file in files)
                known["lines"] = subprocess.check_output(self.command, cwd=root, input=paths, text=True)
            lines = [line.split("\t") for line in known["lines"].splitlines()]
        symbols, uses, unjudged = {}, defaultdict(set), set()
        for kind, *fields in lines:
            if kind == "symbol":
                symbols[_place(fields)] = fields[3]
            elif kind == "use":
                uses[_place(fields[3:])].add(_place(fields))
            else:
                unjudged.add(_place(fields))
        counts, unjudged = Counter(symbols.values()), unjudged | symbols.keys()
        drawn = random.Random(options.seed).sample(sorted(symbols), min(options.symbols, len(symbols)))
        return [Case(symbols[at], at, uses[at] - unjudged, unjudged, counts[symbols[at]] > 1) for at in drawn]


def _place(fields):
    return fields[0], int(fields[1]), int(fields[2])


java = Compiler(
    "javac",
    (".java",),
    ["java", "--add-exports", "jdk.compiler/com.sun.tools.javac.tree=ALL-UNNAMED", FOLDER / "Uses.java"],
)
go = Compiler("go/types", (".go",), ["go", "run", FOLDER / "uses.go"])
