"""The share of a repository's `pub struct`s that have a symbol, also those inside macros.

python -m tests.benchmarks.rust_structs REPOSITORY
"""

import argparse
import re
from pathlib import Path

from whereat.analysis.syntax import structure

DECLARATION = re.compile(r"\s*pub struct (\w+)")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    total, missed = 0, []
    for file in sorted(parser.parse_args().repository.rglob("*.rs")):
        text = file.read_text("utf-8")
        lines = enumerate(map(DECLARATION.match, text.split("\n")), 1)
        if declared := {(number, match[1]) for number, match in lines if match}:
            symbols = {(symbol.line, symbol.name) for symbol in structure(text, "rust").symbols}
            total += len(declared)
            missed += [f"{file}:{number}: {name}" for number, name in sorted(declared - symbols)]
    print(*missed, f"{total - len(missed)} of {total}", sep="\n")


if __name__ == "__main__":
    main()
