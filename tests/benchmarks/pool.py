"""Asks each pair's first question and then its second, and reports how often the pool served the second.

python -m tests.benchmarks.pool [--no-model] [--mistakes] [PAIRS.jsonl ...]
"""

import argparse
import json
import tempfile
from collections import defaultdict
from pathlib import Path

from tests.pool.web import Web
from whereat.embedding import model
from whereat.embedding.embedder import Embedder
from whereat.pool.matching import Encoder
from whereat.pool.pool import Pool
from whereat.pool.sqlite import SqliteStore
from whereat.protocol.requests.pool import WebRequest

SETS = sorted(Path(__file__).parent.glob("pool-pairs*.jsonl"), reverse=True)


def default_encoder():
    settings = model.ModelSettings()
    return Encoder(settings.identity, Embedder(model.fetch(settings), settings).embed)


def judge(path, pool, encoder):
    """Each pair of the file, with `served`."""
    for pair in map(json.loads, path.read_text("utf-8").splitlines()):
        pool.store.forget(None)
        pool.ask(WebRequest(question=pair["a"]), encoder)
        answer = pool.ask(WebRequest(question=pair["b"]), encoder)
        yield pair | {"served": answer["match"] is not None, "related": answer["related"]}


def report(pairs, mistakes):
    for same, title in ((True, "rewordings"), (False, "near misses")):
        kinds = defaultdict(list)
        for pair in pairs:
            if pair["same"] == same:
                kinds[title].append(pair["served"])
                kinds["  " + pair["kind"]].append(pair["served"])
        for kind, served in kinds.items():
            print(f"  {kind:24}{sum(served):3} of {len(served):3} served  {sum(served) / len(served):4.0%}")
    for pair in pairs:
        if mistakes and pair["served"] != pair["same"]:
            reasons = [other["reason"] for other in pair["related"]]
            print("wrong hit:" if pair["served"] else "miss:", pair["a"], "|", pair["b"], reasons)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", type=Path, default=SETS)
    parser.add_argument("--no-model", action="store_true", help="match with no embedding model")
    parser.add_argument("--mistakes", action="store_true", help="list the pairs that went wrong")
    args = parser.parse_args()
    encoder = None if args.no_model else default_encoder()
    with Web() as web, tempfile.TemporaryDirectory() as folder:
        pool = Pool(SqliteStore(f"{folder}/pool.db"), lambda: web.settings("searxng"))
        for path in args.sets:
            print(path.name)
            report(list(judge(path, pool, encoder)), args.mistakes)
        pool.close()


if __name__ == "__main__":
    main()
