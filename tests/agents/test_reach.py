"""Which repository, worktree and revision a tool's answer is about."""

import os

import pytest

from tests.agents.client import agent_in
from tests.harness import Repo


@pytest.fixture(scope="module")
def work(tmp_path_factory, daemon):
    """A repository with a linked worktree and a stranger beside it."""
    top = tmp_path_factory.mktemp("work")
    main = Repo(top / "my 100% répo", daemon).init().commit({"a.py": "def in_main(): ...\n"})
    main.git("worktree", "add", "-b", "topic", top / "linked")
    Repo(top / "linked", daemon).write({"a.py": "def in_linked(): ...\n"})
    Repo(top / "stranger", daemon).init().commit({"a.py": "def in_stranger(): ...\n"})
    (main.path / "door").symlink_to(top / "stranger")
    return main.commit()


@pytest.fixture(scope="module")
def agent(work):
    with agent_in(work.path, work.daemon) as agent:
        yield agent


def defined(agent, repository=None):
    return [
        hit["name"] for hit in agent.data("structural_search", query="in_", repository=repository)["results"]
    ]


def test_agents_in_parallel_worktrees_each_see_their_own(work, agent):
    with agent_in(work.path.with_name("linked"), work.daemon) as other:
        assert (defined(agent), defined(other)) == (["in_main"], ["in_linked"])
    assert defined(agent, "linked") == defined(agent, "../linked") == ["in_linked"]
    assert "linked worktree on topic" in agent.text("repository_context")


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_the_clients_roots_replace_the_current_folder(work, mode):
    stranger = work.path.with_name("stranger")
    with agent_in(stranger, work.daemon, roots=[work.path], mode=mode) as agent:
        assert defined(agent) == ["in_main"]
        assert "can reach" in agent.error("repository_context", repository=str(stranger))


@pytest.mark.parametrize("name", ["../stranger", "../stranger:main", "door", "/", "~", "..", "nope", "a\0b"])
def test_reaches_no_other_folder(agent, work, name):
    assert f"On offer: {work.path}" in agent.error("get_file", path="a.py", repository=name)


def test_reaches_what_the_user_has_registered(agent, work, tmp_path):
    (tmp_path / "a.py").write_text("def in_notes(): ...\n")
    work.daemon.call("register", root=str(tmp_path), name="agent-notes", collection=True)
    try:
        assert defined(agent, "agent-notes") == defined(agent, str(tmp_path)) == ["in_notes"]
        assert "collection named agent-notes" in agent.text("repository_context", repository="agent-notes")
    finally:
        work.daemon.call("unregister", name="agent-notes")


def test_a_branch_is_its_commit_and_says_when_the_tree_has_more(agent, work):
    assert "edits" not in agent.text("find_symbol", query="in_main", repository=":main")
    work.write({"new.py": "def in_new(): ...  # \x1b[2J\n"})
    try:
        assert r"# \x1b[2J" in agent.text("text_pattern_search", query="in_new")
        assert defined(agent, f"{work.path}:main") == ["in_main"]
        assert f'use repository="{work.path}"' in agent.text("get_file", path="a.py", repository=":main")
        assert '/linked"' in agent.text("get_file", path="a.py", repository=":topic")
    finally:
        work.write({"new.py": None})


def test_odd_names_and_long_lines_do_not_break_an_answer(agent, work):
    name = os.fsdecode(b"caf\xe9/\xff.py")
    work.write({name: "import a\n", "long.txt": f"{'x' * 5000} needle {'x' * 5000}\n"})
    try:
        found = agent.text("text_pattern_search", query="needle")
        assert "long.txt:1: …xxx" in found
        assert " needle " in found
        assert "caf\ufffd/" in agent.text("repository_context")
        assert "caf\ufffd/" in agent.text("branch_diff", base="main")
        assert "caf\ufffd/" in agent.text("dependency_search", query="a.py")
    finally:
        work.write({name: None, "long.txt": None})


def test_outlives_its_daemon_and_needs_no_repository_to_start(new_daemon, new_repo, tmp_path):
    repo = new_repo({"a.py": "def in_repo(): ...\n"}, daemon=new_daemon())
    with agent_in(tmp_path, repo.daemon) as agent:
        assert "`repository` must name one" in agent.error("repository_context")
        assert defined(agent, repo.path.name) == ["in_repo"]
        repo.daemon.kill()
        assert defined(agent, repo.path.name) == ["in_repo"]


def test_exits_when_the_agent_is_gone(daemon):
    done = daemon.run("mcp", input="", timeout=60)

    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
