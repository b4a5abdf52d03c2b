"""The real `whereat` program, behind a script that keeps a copy of what editors send it."""

import json
import re
import shlex
import sys

from tests.harness import wait_until


class Recorder:
    def __init__(self, folder):
        self.program, self._log = folder / "recorded-whereat", folder / "sent.log"
        run = shlex.join([sys.executable, "-P", "-m", "whereat"])
        copy = shlex.join(["tee", "-a", str(self._log)])
        self.program.write_text(f'#!/usr/bin/env bash\nexec {run} "$@" < <({copy} 2>/dev/null)\n')
        self.program.chmod(0o755)

    def trust_for(self, query):
        """The `trust_watcher` of each request for a query, in the order sent."""
        sent = map(json.loads, re.findall(r'\{[^{}]*"trust_watcher"[^{}]*\}', self._log.read_text()))
        return [params["trust_watcher"] for params in sent if params["query"] == query]


def wait_for_trust(repo):
    """Until the daemon takes its watcher's word. With inotify it never needs to."""
    wait_until(lambda: repo.call("symbols", query="any", trust_watcher=True).get("unchecked"))
