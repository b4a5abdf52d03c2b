"""A repository whose commits are a minute apart, so that their order by time is certain."""

import itertools
import subprocess

import pytest

from tests.harness import Repo

FIRST_TIME = 1_600_000_000


class Story(Repo):
    def __init__(self, path, daemon):
        super().__init__(path, daemon)
        self._times = itertools.count(FIRST_TIME, 60)

    def git(self, *arguments, check=True):
        if arguments[0] not in ("commit", "merge", "revert"):
            return super().git(*arguments, check=check)
        now = f"{next(self._times)} +0000"
        dated = self.daemon.env | {"GIT_AUTHOR_DATE": now, "GIT_COMMITTER_DATE": now}
        return subprocess.run(
            ["git", "-C", self.path, *arguments], env=dated, check=check, capture_output=True
        )

    def tell(self, *steps):
        """Commit each `(message, files)`."""
        for message, files in steps:
            self.commit(files, message)
        return self

    def changes(self, target, **params):
        return [(hit["subject"], hit["change"]) for hit in self.hits("log", target=target, **params)]

    def subjects(self, **params):
        return [hit["subject"] for hit in self.hits("log", **params)]

    def id_of(self, subject):
        return self.git("rev-parse", f":/^{subject}")

    def cloned(self, *options):
        self.git("config", "uploadpack.allowFilter", "true")
        target = self.path.with_name("clone")
        self.git("clone", "-q", *options, self.path.as_uri(), target)
        return Story(target, self.daemon)


@pytest.fixture
def story(tmp_path, daemon):
    return Story(tmp_path / "story", daemon).init()
