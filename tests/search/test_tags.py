"""The operator `tag:`."""

import pytest

from whereat.analysis.prose import front_matter_tags


@pytest.mark.parametrize(
    "front",
    [
        "---\ntags: [Clay, kiln/gas]\nother: [x]\n---",
        "---\ntitle: A\ntags:\n  - clay # wet\n\n  - '#kiln/gas'\naliases:\n  - x\n---",
        "---\nTags:\n- clay\n- kiln/gas\n---",
        "---\ntags: clay, kiln/gas\n---",
        "---\ntag: clay kiln/gas\n---",
        '+++\ntags = [\n  "clay",\n  "kiln/gas",\n]\n[extra]\n+++',
    ],
)
def test_each_spelling_of_tags(front):
    assert front_matter_tags(front + "\ntags: [body]\n") == {"clay", "kiln/gas"}


def test_a_search_keeps_the_pages_with_a_tag(new_repo):
    tags = {"a.md": "[kiln/gas, Raw clay]", "b.md": "[kiln]", "c.md": "[kilns]"}
    notes = {path: f"---\ntags: {value}\n---\nFiring at {path}\n" for path, value in tags.items()}
    repo = new_repo(notes | {"d.md": "Firing\n\ntags: [kiln]\n"})

    def found(query):
        return sorted(set(repo.paths("search", query=query)))

    assert found("firing tag:kiln") == found("tag:#Kiln") == ["a.md", "b.md"]
    assert found('firing tag:"raw clay"') == found("firing tag:kiln/gas") == ["a.md"]
    assert found("firing -tag:kiln") == ["c.md", "d.md"]
    assert found("firing tag:gas") == []
    repo.write({"c.md": notes["b.md"] + "Again\n"})
    assert found("firing tag:kiln") == ["a.md", "b.md", "c.md"]
