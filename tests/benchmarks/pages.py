"""The CPU time that a gateway takes for the page of a 5,000-line file, beside Pygments's own for that text.

python -m tests.benchmarks.pages FILE... [--runs N]

Each file is cut to 5,000 lines, or repeated to fill them. The gateway renders it anew in each run.
"""

import argparse
import itertools
import tempfile
import time
from pathlib import Path

import psutil
import pygments
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_for_filename

from tests.benchmarks.measuring import Report, p50
from tests.gateway.node import Gateway, bearer
from tests.harness import Repo
from tests.pool.web import Web

LINES = 5000
MOST_TIMES_PYGMENTS = 5


def filled(file):
    return "".join(
        f"{line}\n" for line in itertools.islice(itertools.cycle(file.read_text().split("\n")), LINES)
    )


def pygments_seconds(name, text):
    lexer, began = get_lexer_for_filename(name), time.process_time()
    pygments.highlight(text, lexer, HtmlFormatter())
    return time.process_time() - began


def page_seconds(gateway, key, name):
    """Of all the gateway's threads: the key's check, the queries, the highlighting and the template."""
    process = psutil.Process(gateway.process.pid)
    began = sum(process.cpu_times()[:2])
    page = gateway.http.get("/file", params={"path": name}, headers=bearer(key))
    assert f"{LINES:,} lines" in page.text, page.text
    return sum(process.cpu_times()[:2]) - began


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--runs", type=int, default=9)
    args = parser.parse_args()
    texts, report = {file.name: filled(file) for file in args.files}, Report()
    with (
        tempfile.TemporaryDirectory() as folder,
        Web() as web,
        Gateway(Path(folder, "home"), web.table("searxng"), poll_seconds=3600) as gateway,
    ):
        repo, key = Repo(Path(folder, "origin"), gateway).init().commit(texts), gateway.key("readers")
        gateway.start().add(repo, "readers", "long/files")
        gateway.wait_for(key, "long/files", repo)
        for name, text in texts.items():
            runs = [
                (pygments_seconds(name, text), page_seconds(gateway, key, name)) for _ in range(args.runs)
            ]
            own, pages = zip(*runs, strict=True)
            report.add(f"{name}: Pygments", p50(own))
            report.add(f"{name}: first page", pages[0], f"{name}: Pygments")
            report.add(f"{name}: page", p50(pages), f"{name}: Pygments", MOST_TIMES_PYGMENTS)


if __name__ == "__main__":
    main()
