"""Prints the tokens that an agent reads to reach the code of a task, with whereat and with ripgrep.

    python -m tests.benchmarks.agents --django DIR --queries DIR --clones DIR --work DIR

Run the ranking benchmark first, with the same folders. It leaves the indexes, and the weights that were
fitted without each repository. docs/agents.md describes both ways of looking.
"""

import contextlib
import json
import math
import re
import statistics
import subprocess
from collections import Counter
from typing import NamedTuple

from anyio.from_thread import start_blocking_portal
from mcp import Client

from tests.agents.client import Agent
from tests.benchmarks import ranking, ranking_fit
from tests.benchmarks.ranking_corpora import Corpora
from tests.benchmarks.ranking_sets import estimate
from whereat.agents import catalog, server
from whereat.agents.access import Repository
from whereat.analysis.stop_words import STOP_WORDS
from whereat.protocol.tokens import count_tokens
from whereat.search.ranking.query import parse

SETS = {"django-code": "Django, code queries", "issues": "Bug reports"}
RAREST_WORDS, MOST_GREP_LINES, LONGEST_GREP_LINE = 3, 50, 200
AROUND, MOST_READS = 20, 5
SOURCE = ("*.py", ":!tests/", ":!*/tests/*", ":!testing/", ":!doc/", ":!docs/")


class Outcome(NamedTuple):
    found: bool
    tokens: int


class InProcess:
    """The tools' access to the benchmark's own service, in which the weights can be changed."""

    def __init__(self, corpora):
        self._corpora = corpora

    def call(self, method, params):
        return self._corpora.service.call(method, dict(params))

    def resolve(self, name):
        return Repository(name, str(self._corpora.root(name)))

    def repositories(self):
        return []

    def close(self):
        pass


@contextlib.contextmanager
def agent_of(corpora):
    client = Client(server.build(lambda: InProcess(corpora), with_web=False, text_only=True))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Agent(portal, client)


def with_whereat(agent, corpora, case):
    """One call. Then the same with a read of each answer that it names but does not show."""
    where = f"{case.corpus}:{case.commit}" if case.commit else case.corpus
    text = agent.text("get_task_context", query=case.query, repository=where)
    place = {"root": str(corpora.root(case.corpus)), "branch": case.commit}
    answer = corpora.service.call("context", place | {"task": case.query})
    named, read = True, 0
    for first, last in case.symbols:
        own = [
            [
                hit["line"]
                for hit in hits
                if hit["path"] in case.relevant and first <= hit["line"] <= last and "name" in hit
            ]
            for hits in (answer["map"], answer["results"])
        ]
        named &= any(own)
        if own[0] and not own[1]:
            lines = f"{case.relevant[0]}:{own[0][0]}-{min(last, own[0][0] + 2 * AROUND)}"
            read += count_tokens(agent.text("get_file", path=lines, repository=where))
    return Outcome(named, count_tokens(text)), Outcome(named, count_tokens(text) + read)


def with_ripgrep(root, case):
    """`git grep` stands in for ripgrep, since it reads a commit and prints the same lines."""

    def git(*arguments):
        done = subprocess.run(["git", "-C", root, *arguments], capture_output=True)
        return done.stdout.decode(errors="replace")

    query, commit = parse(case.query), case.commit or "HEAD"
    spelled = [*query.names, *re.findall(r"\w{3,}", query.text)]
    words = list(dict.fromkeys(word.lower() for word in spelled if word.lower() not in STOP_WORDS))
    patterns = [argument for word in words for argument in ("-e", word)]
    lines = git("grep", "-niIF", *patterns, commit, "--", *SOURCE).split("\n")[:-1] if words else []
    hits = [line.removeprefix(f"{commit}:").split(":", 2) for line in lines]
    by_word = {word: [hit for hit in hits if word in hit[2].lower()] for word in words}
    rarest = sorted(filter(by_word.get, words), key=lambda word: len(by_word[word]))[:RAREST_WORDS]
    printed = [hit for word in rarest for hit in by_word[word][:MOST_GREP_LINES]]
    tokens = sum(count_tokens(":".join(hit)[:LONGEST_GREP_LINE] + "\n") for hit in printed)

    worths = Counter()
    for own in filter(None, by_word.values()):
        near = {(path, int(line) + step) for path, line, _ in own for step in range(-AROUND, AROUND)}
        for path, line, _ in printed:
            worths[path, int(line)] += ((path, int(line)) in near) * math.log(1 + len(hits) / len(own))
    left, reads = list(case.symbols), []
    for (path, line), _ in worths.most_common():
        if not left or len(reads) == MOST_READS:
            break
        if all(other != path or abs(line - middle) > AROUND for other, middle in reads):
            reads.append((path, line))
            text = git("show", f"{commit}:{path}").split("\n")
            tokens += count_tokens("\n".join(text[max(line - AROUND, 0) : line + AROUND]))
            if path in case.relevant:
                left = [
                    (first, last) for first, last in left if first > line + AROUND or last < line - AROUND
                ]
    return Outcome(not left, tokens)


def measure(corpora, work):
    outcomes = {name: [] for name in SETS.values()}
    folds = ranking.folds_of(corpora.cases)
    with agent_of(corpora) as agent:
        for case in corpora.in_turn([case for case in corpora.cases if case.group in SETS]):
            with ranking_fit.weights_in(work / f"weights-{folds[case]}.json"):
                own = with_whereat(agent, corpora, case)
            outcomes[SETS[case.group]].append((*own, with_ripgrep(corpora.root(case.corpus), case)))
    ways = "`get_task_context`", "The same, and a read of what it only names", "ripgrep, then reads"
    for name, rows in outcomes.items():
        cells = {
            way: [
                estimate([each.found for each in column]),
                f"{statistics.median(each.tokens for each in column):,.0f}",
            ]
            for way, column in zip(ways, zip(*rows, strict=True), strict=True)
        }
        ranking.table(f"{name}: {len(rows)}", ["Found", "Median tokens"], cells)
    listing = json.dumps(catalog.listing(with_web=True), separators=(",", ":"))
    print(f"\nThe tools' descriptions and schemas: {count_tokens(listing):,} tokens.")


if __name__ == "__main__":
    args = ranking.parser_of(__doc__).parse_args()
    corpora = Corpora(args.django, args.queries, args.clones, args.work)
    with contextlib.closing(corpora.service):
        measure(corpora, args.work)
