"""Clocks, percentiles, memory and the table that the speed benchmarks print."""

import contextlib
import os
import platform
import subprocess
import threading
import time
from pathlib import Path

import numpy as np
import psutil

MIB = 1024 * 1024


def seconds(work, *arguments, **options):
    began = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - began


def p50(times):
    return float(np.percentile(times, 50))


def p95(times):
    return float(np.percentile(times, 95))


def run(*command, **options):
    subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, **options)


def disk_bytes(folder):
    return sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())


def resident_bytes(pid):
    """Of a process and all that it has started. Pages that they share count once for each."""
    total, top = 0, psutil.Process(pid)
    for process in (top, *top.children(recursive=True)):
        with contextlib.suppress(psutil.Error):
            total += process.memory_info().rss
    return total


class PeakMemory(threading.Thread):
    """Samples `resident_bytes` five times a second, until the process ends."""

    def __init__(self, pid):
        super().__init__(daemon=True)
        self.pid, self.peak = pid, 0
        self.start()

    def run(self):
        with contextlib.suppress(psutil.NoSuchProcess):
            while True:
                self.peak = max(self.peak, resident_bytes(self.pid))
                time.sleep(0.2)


class Report:
    """Prints each figure as it comes, beside what it is compared with and its target."""

    def __init__(self):
        self.figures, self.ratios = {}, {}
        print(platform.platform(), f"with {os.cpu_count()} cores, Python", platform.python_version())

    def add(self, name, value, against=None, at_most=None, unit=None):
        """`against` names an earlier figure. With none, `at_most` is in the figure's own unit."""
        self.figures[name] = value
        shown = (
            f"{value:,.1f} {unit}" if unit else f"{value:,.2f} s" if value >= 1 else f"{value * 1000:,.2f} ms"
        )
        compared = value / self.figures[against] if against in self.figures else None if against else value
        line = f"{name:<48}{shown:>13}"
        if against and compared is not None:
            line += f"   {compared:.2f} × {against}"
        if at_most and compared is not None:
            self.ratios[name] = compared / at_most
            line = f"{line:<100}{'met' if compared <= at_most else 'MISSED':>7}: ≤ {at_most:.3g}"
        print(line, flush=True)
