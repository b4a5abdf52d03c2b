"""`whereat log` and `whereat blame`."""

import pytest

from tests.history.conftest import Story

LEVY = "def {}(price):\n    rate = lookup(price.region)\n    return price * rate * {}\n"


@pytest.fixture(scope="module")
def story(tmp_path_factory, daemon):
    made = Story(tmp_path_factory.mktemp("story"), daemon).init()
    made.tell(("Add the duty\n\nThe law \x1b[31masks.", {"shop/tax.py": LEVY.format("duty", 1)}))
    made.git("tag", "v1.0")
    made.tell(("Rename\tit \x1b[2J", {"shop/tax.py": LEVY.format("levy", 1)}))
    return made.tell(("Double it", {"shop/tax.py": LEVY.format("levy", 2)}))


def rows(done):
    return [line.split("\t") for line in done.stdout.splitlines()]


def test_a_pipe_gets_columns_with_paths_from_the_current_folder(story):
    done = story.run("log", "tax.py:levy", cwd=story.path / "shop")

    assert [row[2:] for row in rows(done)] == [
        ["test", "", "body", "tax.py:1", "Double it"],
        ["test", "", "renamed from duty", "tax.py:1", "Rename it \\x1b[2J"],
        ["test", "v1.0", "added", "tax.py:1", "Add the duty"],
    ]
    assert rows(done)[0][0] == story.id_of("Double")[:10]
    assert [row[-1] for row in rows(story.run("log", "--query", "the law"))] == ["Add the duty"]
    assert [row[3:] for row in rows(story.run("blame", "shop/tax.py:2-3"))] == [
        ["v1.0", "Add the duty", "2", "    rate = lookup(price.region)"],
        ["", "Double it", "3", "    return price * rate * 2"],
    ]


def test_a_terminal_gets_patches_and_messages_as_text(story, on_terminal):
    log = on_terminal(story, "log", "levy", "--patch", NO_COLOR="1")
    blame = on_terminal(story, "blame", "shop/tax.py:2", NO_COLOR="1")

    assert "  -    return price * rate * 1\n  +    return price * rate * 2\n" in log
    assert ", test, in v1.0\n  The law \\x1b[31masks.\n" in blame
    assert "\x1b" not in log + blame


def test_a_look_up_that_finds_nothing_leads_to_what_is_gone(story):
    assert "`whereat log duty`" in story.run("def", "duty").stderr

    first, *text = story.run("log", "duty", "-n", "1").stdout.splitlines()

    assert "renamed to levy" in first
    assert text == LEVY.format("duty", 1).splitlines()
    assert story.run("log", "--query", "zebra").returncode == 1
