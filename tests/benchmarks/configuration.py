"""Compares the keys in the outlines of YAML, JSON and TOML files with those that real parsers give.

python -m tests.benchmarks.configuration FOLDER...
"""

import argparse
import json
import time
import tomllib
from collections import Counter, defaultdict
from pathlib import Path

import yaml

from whereat.analysis.configuration import CONFIGURATION_LANGUAGES, outline
from whereat.analysis.decoding import decode
from whereat.analysis.detection import language_of
from whereat.analysis.roles import is_maintained

PARSERS = {
    "yaml": lambda text: list(yaml.load_all(text, yaml.BaseLoader)),
    "json": lambda text: [top for top in [json.loads(text)] if isinstance(top, dict)],
    "toml": lambda text: [tomllib.loads(text)],
}


def keys_of(value, around=()):
    """Five deep, where a list is no level."""
    for item in value if isinstance(value, list) else ():
        yield from keys_of(item, around)
    for key, inner in value.items() if isinstance(value, dict) and len(around) < 5 else ():
        if key != "<<":
            yield ".".join((*around, key))
            yield from keys_of(inner, (*around, key))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--differences", action="store_true")
    args, totals = parser.parse_args(), defaultdict(Counter)
    for folder, path in ((top, path) for top in args.folders for path in top.rglob("*")):
        if (language := language_of(path.name)) not in CONFIGURATION_LANGUAGES or not path.is_file():
            continue
        text, total = decode(path.read_bytes(), "")[0], totals[language]
        start = time.process_time()
        entries = outline(text, language)
        total.update(files=1, entries=len(entries), microseconds=round((time.process_time() - start) * 1e6))
        if language in PARSERS and is_maintained(str(path.relative_to(folder))) and len(text) <= 64 * 1024:
            try:
                true = {key for document in PARSERS[language](text) for key in keys_of(document)}
            except (ValueError, yaml.YAMLError):
                total["refused by the parser"] += 1
                continue
            ours = {f"{each.container}.{each.name}" if each.container else each.name for each in entries}
            total.update(true=len(true), found=len(true & ours), wrong=len(ours - true))
            if args.differences and ours != true:
                print(path, "missed", sorted(true - ours)[:3], "wrong", sorted(ours - true)[:3])
    for language, total in sorted(totals.items()):
        print(language, dict(total))


if __name__ == "__main__":
    main()
