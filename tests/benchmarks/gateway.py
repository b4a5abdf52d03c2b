"""Requests a second and p95 through a real gateway on loopback, for search and for hits in a large pool.

python -m tests.benchmarks.gateway REPOSITORY [--postgres] [--entries N] [--requests N]
"""

import argparse
import contextlib
import http.client
import itertools
import json
import os
import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil

from tests.benchmarks.pool import default_encoder
from tests.gateway.node import Gateway, bearer
from tests.gateway.postgres import Postgres
from tests.harness import Repo
from tests.pool.web import Web
from whereat.gateway.state import State
from whereat.pool.entries import Entry, Source

CLIENTS = (1, 8)
BATCH = 2000
VERBS = (
    "parse,sort,cache,compress,encrypt,validate,stream,merge,split,copy,delete,rename,mock,log,lock,index,"
    "upload,hash,clone,print"
)
THINGS = (
    "list,map,string,file,socket,thread,table,image,date,header,cookie,token,query,array,buffer,channel,schema,"
    "package,folder,request,response,matrix,tree,graph,queue,stack,record,column,session,certificate,template,"
    "archive,message,event,stream,process,module,plugin,route,form,video,document,number,tuple,pointer,branch,"
    "commit,secret,metric,trace"
)
TOOLS = (
    "Python,Go,Rust,Java,Ruby,Swift,Kotlin,Scala,Elixir,Haskell,Django,Rails,Spring,React,Vue,Deno,Perl,Lua,"
    "Zig,Dart"
)
SNIPPET = "A paragraph of about the length that a search provider returns for one of its results. " * 3


def subjects(count):
    """`(task, tool)` pairs, dense with near misses: each has hundreds that differ in one word."""
    tasks = [f"{verb} a {thing}" for verb in VERBS.split(",") for thing in THINGS.split(",")]
    every = ((t, f"{tool} {v}") for v in itertools.count(1) for tool in TOOLS.split(",") for t in tasks)
    return list(itertools.islice(every, count))


def pooled(task, tool):
    return f"How do I {task} in {tool}?"


def reworded(task, tool):
    """Its terms differ from the pooled question's, so that only its vector can find that."""
    return f"How can I {task} in {tool} code?"


def fill(store, pairs, asked):
    """Entries that are asked for have the model's vector. The others have the sum of their two halves'."""
    encoder = default_encoder()
    texts = list({text for task, tool in pairs for text in (f"How do I {task}?", tool)})
    texts += [pooled(*pair) for pair in asked]
    vectors = dict(zip(texts, encoder.embed(texts), strict=True))
    sources = tuple(Source(f"Result {n}", f"https://example.org/{n}", SNIPPET) for n in range(5))
    for start in range(0, len(pairs), BATCH):
        batch = {}
        for task, tool in pairs[start : start + BATCH]:
            entry = Entry(
                question=pooled(task, tool), sources=sources, provider="exa", created_at=time.time()
            )
            vector = vectors.get(entry.question, vectors[f"How do I {task}?"] + vectors[tool])
            batch[entry] = vector / np.linalg.norm(vector)
        store.put(list(batch))
        store.put_vectors(encoder.identity, {entry.id: vector for entry, vector in batch.items()})


@contextlib.contextmanager
def index_built_last(state):
    """PostgreSQL builds an HNSW index in bulk several times sooner than row by row."""
    store, encoder = state.store_of(None), default_encoder()
    store.put_vectors(encoder.identity, {"none": encoder.embed(["a"])[0]})
    [(name, definition)] = state.database.run(
        "SELECT indexname, indexdef FROM pg_indexes WHERE indexdef ~ 'hnsw'"
    )
    state.database.run(f"DROP INDEX {name}")
    yield
    state.database.run(f"{definition}; ANALYZE")


def load(gateway, key, method, bodies, clients):
    """Each body once, over so many connections. Gives the answers and a line of figures."""

    def client(share):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", gateway.http.base_url.port)) as link:
            timed = []
            for body in share:
                began = time.perf_counter()
                link.request("POST", f"/v1/{method}", json.dumps(body).encode(), bearer(key))
                response = link.getresponse()
                answer = response.read()
                assert response.status == 200, answer
                timed.append((time.perf_counter() - began, json.loads(answer)))
            return timed

    process = psutil.Process(gateway.process.pid)
    began, cpu = time.perf_counter(), sum(process.cpu_times()[:2])
    with ThreadPoolExecutor(clients) as threads:
        shares = threads.map(client, (bodies[n::clients] for n in range(clients)))
        seconds, answers = zip(*itertools.chain(*shares), strict=True)
    rate, cpu = len(bodies) / (time.perf_counter() - began), sum(process.cpu_times()[:2]) - cpu
    p50, p95 = np.percentile(seconds, (50, 95)) * 1000
    return answers, f"{clients:8}{rate:8.0f}{p50:8.1f}{p95:8.1f}{1000 * cpu / len(bodies):8.1f}"


def measure(gateway, key, asked, count):
    lines = Path(__file__).with_name("django-code.jsonl").read_text("utf-8").splitlines()
    # No query comes twice, so no cache answers for the gateway.
    queries = (f"{json.loads(line)['query']} {thing}" for thing in THINGS.split(",") for line in lines)
    kinds = (
        ("search", "search", ({"query": query} for query in queries)),
        ("exact hit", "web", ({"question": pooled(*pair)} for pair in asked)),
        ("similar hit", "web", ({"question": reworded(*pair)} for pair in asked)),
    )
    print(f"{'':12}{'clients':>8}{'req/s':>8}{'p50 ms':>8}{'p95 ms':>8}{'CPU ms':>8}  found")
    for title, method, bodies in kinds:
        load(gateway, key, method, list(itertools.islice(bodies, 10)), 1)
        for clients in CLIENTS:
            answers, figures = load(gateway, key, method, list(itertools.islice(bodies, count)), clients)
            found = sum(bool(answer.get("match") or answer.get("results")) for answer in answers)
            print(f"{title:12}{figures}  {found} of {len(answers)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="a local git repository to search")
    parser.add_argument("--postgres", action="store_true", help="needs scripts/install-postgres")
    parser.add_argument("--entries", type=int, default=100_000)
    parser.add_argument("--requests", type=int, default=200, help="in each row; at most 1,400")
    args = parser.parse_args()
    pairs = subjects(args.entries)
    asked = random.Random(0).sample(pairs, len(CLIENTS) * args.requests + 10)
    with contextlib.ExitStack() as stack:
        settings = {"per_minute": 10**6, "per_day": 10**6, "max_branches": 1}
        if args.postgres:
            settings["database_url"] = stack.enter_context(Postgres("maintenance_work_mem=512MB")).url
        home, web = stack.enter_context(tempfile.TemporaryDirectory()), stack.enter_context(Web())
        gateway = stack.enter_context(Gateway(home, web.table("searxng"), model=True, **settings))
        key = gateway.key("bench")
        gateway.add(Repo(args.repository, gateway), "bench", "bench")
        gateway.start()
        building = index_built_last if args.postgres else contextlib.nullcontext
        with gateway.environment(), State() as state, building(state):
            fill(state.store_of(None), pairs, asked)
        while (state := gateway.state(key, "bench")["state"]) != "ready":
            assert state != "failed"
            time.sleep(0.5)
        status, stats = gateway.ask(key, "status"), gateway.ask(key, "web_stats")
        print(f"{status['files']:,} files, {status['chunks']:,} chunks", end="; ")
        print(f"{stats['entries']:,} entries, {stats['bytes'] / 1e6:,.0f} MB", end="; ")
        print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
        measure(gateway, key, asked, args.requests)


if __name__ == "__main__":
    main()
