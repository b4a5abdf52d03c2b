"""Cycles, importance and outside packages."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whereat.graph.cycles import components
from whereat.graph.file_graph import Edge
from whereat.graph.importance import page_rank
from whereat.graph.manifests import reader_of

NODES = 7
graphs = st.sets(
    st.tuples(st.integers(0, NODES - 1), st.integers(0, NODES - 1)).filter(lambda e: e[0] != e[1])
)


def matrix(edges):
    found = np.zeros((NODES, NODES))
    for edge in edges:
        found[edge] = 1
    return found


@given(graphs)
def test_components_are_the_files_that_reach_each_other(edges):
    reaches = np.linalg.matrix_power(matrix(edges) + np.eye(NODES), NODES) > 0
    expected = {tuple(np.flatnonzero(row)) for row in reaches & reaches.T if row.sum() > 1}
    found = components(Edge(*edge, 1, 1, 0) for edge in sorted(edges))
    assert sorted(tuple(sorted(group)) for group in found) == sorted(expected)


@given(graphs)
def test_page_rank_solves_its_equation(edges):
    links = matrix(edges)
    links[links.sum(axis=1) == 0] = 1
    moves = links / links.sum(axis=1, keepdims=True)
    expected = np.linalg.solve(np.eye(NODES) - 0.85 * moves.T, np.full(NODES, 0.15 / NODES))
    sources, targets = np.array(sorted(edges), int).reshape(-1, 2).T
    assert page_rank(sources, targets, np.ones(NODES, bool)) == pytest.approx(expected, abs=1e-4)


def test_cycles(repo):
    repo.write("""
        #- a.py
        import b
        #- b.py
        import a, c
        #- c.py
        import a
        #- d.py
        import e
        #- e.py
        def late():
            import d
    """)
    [hit] = repo.hits("cycles")
    assert (hit["files"], [step["path"] for step in hit["cycle"]]) == (
        ["a.py", "b.py", "c.py"],
        ["a.py", "b.py"],
    )
    [hit] = repo.hits("cycles", target="c.py")
    assert [step["path"] for step in hit["cycle"]] == ["c.py", "a.py", "b.py"]
    assert [hit["size"] for hit in repo.hits("cycles", include_deferred=True)] == [3, 2]
    assert repo.run("cycles").stdout == "a.py:1:8: cycle 1: import b\nb.py:1:8: cycle 1: import a, c\n"


def test_importance_follows_a_save(repo):
    assert repo.hits("importance") == []
    repo.write({"a.py": "", "b.py": "", "c.py": "import a", "d.py": "import a", "notes.md": "# Notes"})
    hits = repo.hits("importance")
    assert (hits[0]["path"], hits[0]["importers"], len(hits)) == ("a.py", 2, 4)
    assert sum(hit["score"] for hit in hits) == pytest.approx(1)
    repo.write({"a.py": "import b"})
    assert repo.run("importance", "-n", 1).stdout.startswith("b.py:1:1: 0.")


def test_packages_of_each_manifest_with_their_users(repo):
    repo.write("""
        #- pyproject.toml
        [project]
        name = "shop"
        dependencies = ["PyYAML>=6", "python-dateutil", "google-cloud-storage[x] ==2 ; os_name == 'nt'"]
        [dependency-groups]
        dev = ["shop[all]", {include-group = "x"}]
        #- requirements/dev.txt
        -r base.txt
        pyyaml==6.1
        pytest==8.0  # pinned
        https://example.com/a.zip
        #- shop.py
        import yaml, dateutil.parser
        from google.cloud import storage
        #- web/package.json
        {"dependencies": {"@acme/ui": "^1", "own": "workspace:*"}, "devDependencies": {"@types/ms": "2"}}
        #- web/main.ts
        import "@acme/ui/button"; import "ms"
        #- other/main.ts
        import "@acme/ui"
        #- go.mod
        module example.com/shop
        require example.com/log v1.2.0
        require (
            example.com/log/v2 v2.0.0 // indirect
        )
        #- main.go
        package main
        import "example.com/log/v2/level"
        #- Cargo.toml
        [dependencies]
        serde-json = { version = "1" }
        near = { path = "near" }
        #- src/main.rs
        fn main() { serde_json::to_string(1); }
        #- pom.xml
        <project xmlns="http://maven.apache.org/POM/4.0.0"><properties><v>2.1</v></properties><dependencies>
        <dependency><groupId>com.fasterxml.jackson.core</groupId><artifactId>jackson-databind</artifactId>
        <version>${v}</version><scope>test</scope></dependency></dependencies></project>
        #- A.java
        import com.fasterxml.jackson.databind.ObjectMapper;
    """)
    hits = repo.hits("packages")
    assert {hit["name"]: (hit["version"], hit["group"], *hit["files"]) for hit in hits} == {
        "PyYAML": (">=6", "runtime", "shop.py"),
        "python-dateutil": ("", "runtime", "shop.py"),
        "google-cloud-storage": ("==2", "runtime", "shop.py"),
        "pytest": ("==8.0", "runtime"),
        "@acme/ui": ("^1", "runtime", "web/main.ts"),
        "@types/ms": ("2", "dev", "web/main.ts"),
        "example.com/log": ("v1.2.0", "runtime"),
        "example.com/log/v2": ("v2.0.0", "indirect", "main.go"),
        "serde-json": ("1", "runtime", "src/main.rs"),
        "com.fasterxml.jackson.core:jackson-databind": ("2.1", "test", "A.java"),
    }
    for hit in hits:
        assert hit["text"][hit["column"] - 1 : hit["end_column"] - 1] == hit["name"].rpartition(":")[2]
    assert repo.run("packages", "pyyaml").stdout == "shop.py:1:8: import yaml, dateutil.parser\n"


@pytest.mark.parametrize("name", ["pyproject.toml", "package.json", "go.mod", "Cargo.toml", "pom.xml"])
@pytest.mark.parametrize("text", ["", "<", "[" * 5000, "project = 1\ntarget = 2", '{"dependencies": [1]}'])
def test_a_broken_manifest_requires_nothing(name, text):
    assert reader_of(name)(text).requirements == []


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a.b_c [x, y] >= 1, <2 ; python_version < '4'", [("a.b_c", ">= 1, <2")]),
        ("a==1 \\\n    --hash=sha256:00", [("a", "==1")]),
        ("a (>=1.*)  # old", [("a", ">=1.*")]),
        ("a @ https://example.com/a.zip", [("a", "@ https://example.com/a.zip")]),
        ("a; os_name == 'nt'", [("a", "")]),
        ("-e .\n./a\ngit+https://example.com/a@v1\n# a\ntwo words\na-", []),
    ],
)
def test_a_line_of_requirements(line, expected):
    requirements = reader_of("requirements.txt")(line).requirements
    assert [(each.name, each.version) for each in requirements] == expected
