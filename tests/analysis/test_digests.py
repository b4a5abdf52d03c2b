"""A language's digest changes with its grammar, its queries and its row, and no other language's does."""

import re
import tomllib
from dataclasses import replace
from importlib import metadata
from pathlib import Path

import pytest

from whereat.analysis import analyze, digests
from whereat.analysis.languages import LANGUAGES


def expired(languages=LANGUAGES, **versions):
    now = digests.digests(languages, digests.grammar_versions() | versions)
    return {name for name, _ in now.items() - digests.current().items()}


@pytest.mark.parametrize(
    ("grammar", "languages"),
    [("go", {"go"}), ("python", {"python", "notebook"}), ("cpp", {"cpp", "c"})],
)
def test_a_new_grammar_expires_the_languages_that_it_parses(grammar, languages):
    assert expired(**{f"tree_sitter_{grammar}": "99.0"}) == languages


def test_an_edited_query_or_row_expires_its_language(tmp_path):
    (query := tmp_path / "a.scm").write_text("(comment) @comment")
    edited = LANGUAGES | {"go": replace(LANGUAGES["go"], queries=(str(query),))}
    before = digests.digests(edited, digests.grammar_versions())["go"]
    query.write_text("(identifier) @name")
    assert digests.digests(edited, digests.grammar_versions())["go"] != before
    assert expired(LANGUAGES | {"go": replace(LANGUAGES["go"], clauses=True)}) == {"go"}


def test_plain_text_expires_when_a_grammar_may_claim_it():
    assert expired(LANGUAGES | {"go": replace(LANGUAGES["go"], shebangs=("gorun",))}) == {"go", ""}


def test_a_new_version_of_the_code_expires_all(monkeypatch):
    everything = set(digests.current())
    monkeypatch.setattr(analyze, "VERSION", analyze.VERSION + 1)
    assert expired() == everything


def test_each_grammars_version_is_the_installed_one_however_it_is_found(monkeypatch):
    versions = digests.grammar_versions()
    assert versions == {module: metadata.version(module) for module in versions}
    monkeypatch.setattr(digests.glob, "iglob", lambda *_, **__: ())
    assert digests.grammar_versions() == versions


def test_each_grammar_is_required_within_bounds():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    bounded = {found[1] for each in project["dependencies"] if (found := re.fullmatch(r"(.*)>=.*,<.*", each))}
    assert {module.replace("_", "-") for module in digests.grammar_versions()} <= bounded
