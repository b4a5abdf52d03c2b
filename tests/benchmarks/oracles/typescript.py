"""Asks the TypeScript compiler's language service for references, through typescript.cjs."""

import json
import random
import subprocess
from collections import Counter
from pathlib import Path

from tests.benchmarks.oracles import Case, remembered

NAME = "the TypeScript compiler"
SUFFIXES = (".ts", ".tsx")


def cases(root, options):
    files = sorted(file for file in root.rglob("*") if file.suffix in SUFFIXES)

    def ask(questions):
        command = ["node", Path(__file__).with_suffix(".cjs"), options.typescript]
        given = json.dumps({"files": [str(file.relative_to(root)) for file in files], "questions": questions})
        return json.loads(subprocess.check_output(command, cwd=root, input=given, text=True))

    key = f"{options.seed} {options.symbols}"
    with remembered(options.cache, NAME, files) as known:
        if key not in known:
            symbols = ask(None)
            drawn = random.Random(options.seed).sample(symbols, min(options.symbols, len(symbols)))
            known[key] = symbols, drawn, ask(drawn)
        symbols, drawn, answers = known[key]
    counts = Counter(symbol["name"] for symbol in symbols)
    found = []
    for symbol, answer in zip(drawn, answers, strict=True):
        name, uses, declarations = (
            symbol["name"],
            *(set(map(tuple, answer[k])) for k in ("uses", "declarations")),
        )
        found.append(Case(name, tuple(symbol["place"]), uses, declarations, counts[name] > 1))
    return found
