"""Fixtures that put an editor in front of a repository."""

import contextlib

import pytest

from tests.lsp.editor import Editor


@pytest.fixture
def edit():
    """Opens an editor on repositories, once their text is indexed."""
    with contextlib.ExitStack() as editors:

        def start(*repos, **options):
            for repo in repos:
                repo.call("index", wait="text")
            return editors.enter_context(Editor(repos[0].daemon, *(repo.path for repo in repos), **options))

        yield start
