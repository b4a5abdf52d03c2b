"""The real `whereat` program, behind a script that keeps a copy of what editors send it."""

import contextlib
import itertools
import json
import re
import shlex
import sys

from tests.harness import wait_until

_ATTEMPT_SECONDS = 3


class Recorder:
    def __init__(self, folder):
        self.program, self._log = folder / "recorded-whereat", folder / "sent.log"
        run = shlex.join([sys.executable, "-P", "-m", "whereat"])
        copy = shlex.join(["tee", "-a", str(self._log)])
        self.program.write_text(f'#!/usr/bin/env bash\nexec {run} "$@" < <({copy} 2>/dev/null)\n')
        self._log.touch()
        self.program.chmod(0o755)

    def _trust_for(self, query):
        """The `trust_watcher` of each request for a query, in the order sent."""
        sent = map(json.loads, re.findall(r'\{[^{}]*"trust_watcher"[^{}]*\}', self._log.read_text()))
        return [params["trust_watcher"] for params in sent if params["query"] == query]

    def expect_a_recheck(self, type_query):
        """Type until a query is sent trusting, and then in full.

        While its watcher has news the daemon checks in full unasked, and the editor rightly asks only once.
        """
        queries = (f"apple{number}" for number in itertools.count())

        def attempt():
            type_query(query := next(queries))
            with contextlib.suppress(AssertionError):
                return wait_until(lambda: self._trust_for(query) == [True, False], _ATTEMPT_SECONDS)

        wait_until(attempt)
