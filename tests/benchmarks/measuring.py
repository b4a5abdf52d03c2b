"""Clocks, percentiles, memory and the table that the speed benchmarks print."""

import contextlib
import html
import math
import os
import platform
import subprocess
import threading
import time
from pathlib import Path

import numpy as np
import psutil

MIB = 1024 * 1024
MEMORY_CAP = 4096 * MIB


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
    """Samples `resident_bytes` five times a second until the process ends, and kills it past a cap."""

    def __init__(self, pid):
        super().__init__(daemon=True)
        self.pid, self.peak = pid, 0
        self.start()

    def run(self):
        with contextlib.suppress(psutil.NoSuchProcess):
            while True:
                self.peak = max(self.peak, resident_bytes(self.pid))
                if self.peak > MEMORY_CAP:
                    psutil.Process(self.pid).kill()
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
            line = f"{line:<100}{'met' if compared <= at_most else 'MISSED':>7}: ≤ {round(at_most, 2):g}"
        print(line, flush=True)

    def chart(self):
        """An SVG with a bar for each target: the figure as a multiple of it, on a log scale."""
        target, doubling, bottom = 560, 52, 20 * len(self.ratios) + 12
        parts = [f'<rect width="860" height="{bottom + 28}" fill="white"/>']
        for row, (name, ratio) in enumerate(self.ratios.items()):
            end, y = target + doubling * math.log2(min(max(ratio, 1 / 16), 32)), 20 * row + 22
            colour = "#2a7f62" if ratio <= 1 else "#c4472f"
            label_at = end + 6 if ratio > 1 else target + 6
            parts += [
                f'<text x="330" y="{y}" text-anchor="end">{html.escape(" ".join(name.split()))}</text>',
                f'<path d="M{target} {y - 4}H{end:.0f}" stroke="{colour}" stroke-width="13"/>',
                f'<text x="{label_at:.0f}" y="{y}">{ratio:.2f}</text>',
            ]
        parts.append(f'<path d="M{target} 6V{bottom}" stroke="black"/>')
        parts.append(
            f'<text x="{target}" y="{bottom + 16}" text-anchor="middle">better ← target → worse</text>'
        )
        head = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 860 {bottom + 28}" font-size="13"'
        return "\n".join([head + ' font-family="sans-serif">', *parts, "</svg>\n"])
