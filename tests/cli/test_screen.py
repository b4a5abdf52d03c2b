"""The best hit stays in view on a terminal."""

import re

import pytest

from tests.harness import Repo

FUNCTION = "def brew_tea(pot):  # {}\n" + "    pot.brew(tea)\n" * 8


@pytest.fixture(scope="module")
def teas(tmp_path_factory, daemon):
    files = {f"tea{n:02}.py": FUNCTION.format(f"kind{n} " * (n % 3) * 12) for n in range(30)}
    return Repo(tmp_path_factory.mktemp("teas"), daemon).init().commit(files)


def in_view(written, rows, columns):
    """What the terminal shows above a prompt of two lines."""
    lines = written.splitlines()
    wrapped = [line[at : at + columns] for line in lines for at in range(0, len(line) or 1, columns)]
    return "\n".join(wrapped[2 - rows :])


def paths(text):
    return re.findall(r"^tea\d+\.py", text, re.M)


@pytest.mark.parametrize("size", [(24, 80), (14, 60)])
@pytest.mark.parametrize("command", ["search brew a pot", "symbols brew", "def brew_tea", "files tea"])
def test_shows_what_fits_and_says_how_to_go_on(teas, on_terminal, command, size):
    ranked = paths(teas.run(*command.split()).stdout)

    written = on_terminal(teas, *command.split(), size=size, NO_COLOR="1")

    shown = paths(in_view(written, *size))
    assert shown == paths(written) == ranked[: len(shown)] != []
    assert f"did not fit the terminal. Give -n {len(ranked)}, or go on with --offset {len(shown)}." in written


@pytest.mark.parametrize("command", ["search brew a pot -n 20", "symbols brew -n 30", "files tea -n 30"])
def test_more_hits_than_fit_end_with_the_best(teas, on_terminal, command):
    ranked = paths(teas.run(*command.split()).stdout)

    written = on_terminal(teas, *command.split(), size=(24, 80), NO_COLOR="1")

    assert paths(written) == ranked[::-1]
    assert ranked[0] in in_view(written, 24, 80)
    assert "the best hit is last" in written


@pytest.mark.parametrize("command", ["search brew a pot", "symbols brew -n 30"])
def test_a_tall_terminal_gets_all_in_order(teas, on_terminal, command):
    written = on_terminal(teas, *command.split(), size=(300, 80), NO_COLOR="1")

    assert paths(written) == paths(teas.run(*command.split()).stdout)
    assert "terminal" not in written


def test_a_long_briefing_ends_with_where_it_starts(teas, on_terminal):
    written = on_terminal(teas, "context", "brew a pot", size=(12, 80), NO_COLOR="1")

    assert re.search(r"tea\d+\.py:.*", written)[0].strip() in written.splitlines()[-1]
    assert len(written.splitlines()) > 12
