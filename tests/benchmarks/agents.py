"""Prints the tokens that an agent reads to reach the right file of Django 5.2, with whereat and with ripgrep.

    python -m tests.benchmarks.agents DJANGO [--home DIR]

whereat: whole pages of `intelligent_search`, through the SDK's client, up to the page with a right file.
The baseline: ripgrep for each content word, then whole files, most distinct words first, up to a right one.
It is given every doubt: ripgrep's own output is free, ties go to the smaller file, and it too is told
whether code or docs are wanted. Both are counted by `protocol.tokens`. `--home` keeps the index.
"""

import argparse
import json
import math
import re
import statistics
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from tests.agents.client import agent_in
from tests.harness import Daemon
from whereat.protocol.tokens import count_tokens
from whereat.search.ranking.query import STOP_WORDS

MOST_PAGES = 10
GLOBS = {"code": "*.py", "docs": "docs/**"}


def with_whereat(agent, query, scope, right):
    """The tokens of the text, and of the structured content for a client that reads that instead."""
    text = structured = offset = 0
    for _ in range(MOST_PAGES):
        page = agent.result("intelligent_search", query=query, scope=scope, offset=offset)
        assert not page.is_error, page.content[0].text
        text += count_tokens(page.content[0].text)
        structured += count_tokens(json.dumps(page.structured_content, separators=(",", ":")))
        if any(hit["path"] in right for hit in page.structured_content["results"]):
            return text, structured
        if (offset := page.structured_content["next_offset"]) is None:
            break
    return math.inf, math.inf


def with_ripgrep(root, query, scope, right):
    matched = Counter()
    for word in set(re.findall(r"\w+", query.lower())) - STOP_WORDS:
        command = ["rg", "--files-with-matches", "-iF", "-g", GLOBS[scope], "--", word]
        found = subprocess.run(command, cwd=root, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        matched.update(found.stdout.splitlines())
    read = 0
    for path in sorted(matched, key=lambda path: (-matched[path], (root / path).stat().st_size)):
        read += count_tokens((root / path).read_text(errors="replace"))
        if path in right:
            return read
    return math.inf


def print_row(name, rows):
    text, structured, baseline = (statistics.median(column) for column in zip(*rows, strict=True))
    missed = [sum(map(math.isinf, column)) for column in zip(*rows, strict=True)]
    medians = f"{text:,.0f} | {structured:,.0f} | {baseline:,.0f}"
    print(f"| {name} | {len(rows)} | {medians} | {text / baseline:.3f} | {missed[0]}; {missed[2]} |")


def measure(root, home):
    rows = {}
    with Daemon(home, model=True) as daemon:
        daemon.call("index", root=str(root), wait="all")
        with agent_in(root, daemon) as agent:
            for scope in GLOBS:
                for line in Path(__file__).with_name(f"django-{scope}.jsonl").read_text().splitlines():
                    case = json.loads(line)
                    asked = case["query"], scope, {*case["relevant"], *case["secondary"]}
                    rows.setdefault(scope, []).append(
                        (*with_whereat(agent, *asked), with_ripgrep(root, *asked))
                    )
            schemas = json.dumps(
                [tool.model_dump(exclude_none=True) for tool in agent.tools().values()], separators=(",", ":")
            )
    print("| Set | Queries | whereat, text | whereat, structured | ripgrep and read | Ratio | Never found |")
    print("|" + " --- |" * 7)
    for name, some in {**rows, "both": rows["code"] + rows["docs"]}.items():
        print_row(name, some)
    print(f"\nThe tools' descriptions and schemas: {count_tokens(schemas):,} tokens.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("django", type=Path)
    parser.add_argument("--home", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        measure(args.django.resolve(), (args.home or Path(temporary)).resolve())
