"""The corpora of the ranking benchmark with all their cases, and a service that has indexed them."""

import itertools
import os
from dataclasses import replace
from functools import cached_property

from tests.benchmarks.ranking_commits import read_commits
from tests.benchmarks.ranking_pastes import read_pastes
from tests.benchmarks.ranking_sets import (
    CUT_DOWN,
    HERE,
    HISTORY,
    Case,
    read,
    read_issues,
    read_semble,
    rows_of,
    semble_roots,
    write_notes,
)
from whereat.protocol.requests.base import MAX_WAIT_MS, ViewRequest
from whereat.server.handlers.search import query_model
from whereat.server.service import Service
from whereat.server.session import Session


class Corpora:
    def __init__(self, django, queries, clones, work):
        os.environ["WHEREAT_HOME"] = str(work / "home")
        self._queries, self._clones, self._work = queries, clones, work
        self._roots = semble_roots(queries / "semble", clones, work)
        self._roots |= {"django": django, "notes": write_notes(work / "notes")}
        self.service = Service()
        self.service.call(
            "register", {"root": str(self._roots["notes"]), "name": "notes", "collection": True}
        )
        self.model = query_model(self.service.new_call(Session()))

    def root(self, corpus):
        return self._roots.get(corpus) or self._clones / corpus.removesuffix(HISTORY)

    @cached_property
    def cases(self):
        """All that is fitted on. The features that Django lacks are only measured."""
        django = read("django-docs", scope="docs") + read("django-code", scope="code")
        # They are asked once more with no scope, so that code and docs get scores that compare.
        cases = django + [replace(case, scope="all", group="unscoped") for case in django]
        cases += read("notes", "notes") + read("django-none") + read("training-queries")
        cases += read_semble(self._queries / "semble") + read_semble(self._queries / "semble", whole=True)
        cases += (issues := read_issues(self._queries / "issues.jsonl"))
        cases += [
            Case("django", "unscoped-issues", case.query, "all", case.relevant)
            for case in issues
            if case.repository == "django" and (self.root("django") / case.relevant[0]).exists()
        ]
        for repository in rows_of(HERE / "training-repositories.jsonl"):
            name = repository["name"]
            cases += read_commits(repository, self.root(name), self._work / "commits" / f"{name}.json")
            cases += read_pastes(name, self.root(name))
        return cases + self._foreign()

    def _foreign(self):
        """Small corpora need queries with no answer too, or evidence would be fitted for Django alone."""
        nothing = [replace(case, group="foreign") for case in read("django-none")]
        notes = [Case("django", "foreign", note["text"]) for note in rows_of(HERE / "notes-texts.jsonl")]
        cases = [replace(case, scope=scope) for case in nothing for scope in ("code", "docs")] + notes
        cases += [replace(case, corpus="notes") for case in nothing if case.kind != "off-topic"]
        for number, corpus in enumerate(name for name in self._roots if name.endswith(CUT_DOWN)):
            some = nothing[number % 3 :: 3] + notes[number % 6 :: 6]
            cases += [replace(case, corpus=corpus, scope="code") for case in some]
        return cases

    def in_turn(self, cases):
        """Each case once its corpus is indexed, a corpus at a time, so that one is in memory."""
        for corpus, own in itertools.groupby(sorted(cases, key=lambda c: c.corpus), lambda c: c.corpus):
            for commit, at_commit in itertools.groupby(own, lambda case: case.commit):
                place = {"root": str(self.root(corpus)), "branch": commit}
                self.service.call("index", place | {"wait": "all", "wait_ms": MAX_WAIT_MS})
                yield from at_commit
            for root in list(self.service.library.roots.values()):
                self.service.library.unload(root)

    def view(self, case):
        call = self.service.new_call(Session())
        try:
            return call.view(ViewRequest(root=str(self.root(case.corpus)), branch=case.commit))
        finally:
            call.release()

    def ask(self, case, **options):
        params = {"root": str(self.root(case.corpus)), "branch": case.commit}
        return self.service.call("search", params | {"query": case.query, "scope": case.scope} | options)
