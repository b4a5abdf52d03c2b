"""`linguist-generated` and `linguist-vendored` decide, over what a path suggests, which files rank low."""

import pytest

from whereat.store.attributes import _matches


def test_declared_files_rank_low_at_once_and_on_their_own_branch(repo):
    def code(word):
        return f"def fetch_order(order):\n    return {word}(order)\n"

    def firsts(**params):
        asked = {"symbols": "fetch_order", "files": "client.py", "search": "where is an order fetched"}
        return {repo.paths(method, query=query, **params)[0] for method, query in asked.items()}

    repo.commit({"api/client.py": code("aa"), "vendor/client.py": code("bb")})
    assert firsts() == {"api/client.py"}
    repo.write({".gitattributes": "api/** linguist-generated=true\nvendor/* -linguist-vendored\n"})
    assert (firsts(), firsts(branch="main")) == ({"vendor/client.py"}, {"api/client.py"})
    repo.write(
        {"api/.gitattributes": "*.py !linguist-generated\n", "vendor/.gitattributes": "* linguist-vendored\n"}
    )
    assert firsts() == {"api/client.py"}


@pytest.mark.parametrize(
    "pattern", ["**/b", "**/*.py", "a/*", "a/**", "a/", "a", "a/**/c.py", "*/b/?.py", "a/**/*"]
)
def test_patterns_match_as_in_git(repo, pattern):
    paths = ["a/x.py", "a/b/c.py", "a/c.py", "b", "d/a/x.py", "d/b"]
    repo.write({".gitattributes": f"/{pattern} mark\n"})
    said = repo.git("check-attr", "mark", "--", *paths).split("\n")
    matched = [_matches(pattern.split("/"), path.split("/")) for path in paths]
    assert matched == [line.endswith(": set") for line in said]
