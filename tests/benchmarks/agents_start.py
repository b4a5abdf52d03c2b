"""Prints how long `whereat mcp` takes to list its tools, and how many tokens the list has.

    python -m tests.benchmarks.agents_start [--runs N]

A run lasts from the start of the process to the answer to `tools/list`, with no daemon running. Runs
alternate with those of the baseline, `python -c "import socket, msgpack, argparse"`.
"""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time

from tests.agents.client import Wire
from tests.harness import Daemon
from whereat.agents import catalog
from whereat.protocol.tokens import count_tokens


def baseline(daemon):
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", "import socket, msgpack, argparse"], env=daemon.env, check=True)
    return time.perf_counter() - began


def start(daemon):
    began = time.perf_counter()
    with Wire(daemon.home, daemon) as wire:
        wire.greet()
        assert wire.ask("tools/list")["tools"]
        seconds = time.perf_counter() - began
        wire.process.kill()
    return seconds


def timed(run, daemon):
    """Its time on the clock, and on the processor, which a busy machine changes less."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = run(daemon)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return seconds, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--runs", type=int, default=21)
    with tempfile.TemporaryDirectory() as home, Daemon(home) as daemon:
        runs = [(*timed(start, daemon), *timed(baseline, daemon)) for _ in range(parser.parse_args().runs)]
    wall, cpu, base_wall, base_cpu = (1000 * statistics.median(each) for each in zip(*runs, strict=True))
    print(f"clock: {wall:.0f} ms, {wall / base_wall:.1f} × {base_wall:.0f} ms")
    print(f"processor: {cpu:.0f} ms, {cpu / base_cpu:.1f} × {base_cpu:.0f} ms")
    for with_web in (False, True):
        tools = catalog.listing(with_web)
        print(f"{len(tools)} tools: {count_tokens(json.dumps(tools, separators=(',', ':')))} tokens")


if __name__ == "__main__":
    main()
