"""`log` by words and meaning, and the life of the history store."""

import apsw
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.harness import wait_until
from tests.history.conftest import FIRST_TIME, Story
from whereat.protocol.errors import WhereatError
from whereat.store.commit_graph import NO_COMMIT, CommitGraph

SESSIONS = "class Store:\n    def encode_payload(self, data):\n        return {}.dumps(data)\n"
STEPS = (
    ("Add sessions", {"web/sessions.py": SESSIONS.format("pickle")}),
    ("Describe the shop", {"docs/shop.md": "# Shop\n"}),
    ("Switch to JSON\n\nPickle lets a stolen key run code.", {"web/sessions.py": SESSIONS.format("json")}),
    ("Make images smaller", {"web/thumbnails.py": "size = 64\n", "docs/shop.md": "# The shop\n"}),
)


def test_messages_paths_and_the_names_of_hunks_are_searched(story):
    story.tell(*STEPS)

    [first, *_] = story.hits("log", query="why did sessions stop using pickle")

    assert (first["subject"], first["body"]) == ("Switch to JSON", "Pickle lets a stolen key run code.")
    assert (first["commit"], first["path"], first["file_count"]) == (
        story.id_of("Switch"),
        "web/sessions.py",
        1,
    )
    assert story.subjects(query="thumbnail") == ["Make images smaller"]
    assert set(story.subjects(query="encodePayload")) == {"Add sessions", "Switch to JSON"}
    assert story.subjects(query='zebra AND "(*') == []


def test_meaning_finds_what_words_do_not(tmp_path, model_daemon):
    story = Story(tmp_path / "story", model_daemon).init().tell(*STEPS)
    story.call("index", wait="all")

    answer = story.call("log", query="shrink pictures")

    assert (answer["results"][0]["subject"], answer["pending"]["vectors"]) == ("Make images smaller", 0)


def test_filters_come_before_the_cut_off(story):
    story.tell(*STEPS)
    story.git("commit", "--amend", "--no-edit", "--author", "zq <zq@example.com>")
    story.write({".mailmap": "Zoë Quill <zq@example.com>\n"})

    assert [
        (h["subject"], h["author"]) for h in story.hits("log", query="shop", author="zoe q", limit=1)
    ] == [("Make images smaller", "Zoë Quill")]
    assert story.subjects(query="shop", since=FIRST_TIME + 120, limit=1) == ["Make images smaller"]
    assert story.subjects(query="shop", path=["web/"], limit=1) == ["Make images smaller"]
    assert story.paths("log", path=["*.md"]) == ["docs/shop.md"] * 2


def test_another_branch_neither_appears_nor_moves_a_score(story):
    before = story.tell(*STEPS).hits("log", query="pickle sessions")
    story.git("switch", "-c", "side")
    story.tell(*((f"Pickle {n}", {"web/sessions.py": SESSIONS.format(f"p{n}")}) for n in range(3)))

    assert len(story.hits("log", query="pickle sessions")) == len(before) + 3
    assert story.hits("log", query="pickle sessions", branch="main") == before


def test_the_store_is_made_on_demand_and_then_follows_the_hooks(story):
    story.tell(*STEPS).call("index", wait="text")
    path = story.indexes / "history.db"
    assert not path.exists()

    story.call("log", query="shop")
    story.tell(("Later", {"a.py": "a = 1\n"})).call("index", wait="none")

    reader = apsw.Connection(str(path), flags=apsw.SQLITE_OPEN_READONLY)
    wait_until(lambda: reader.execute("SELECT count(*) FROM words").get == len(STEPS) + 1)


def test_the_store_outlasts_a_restart_and_a_damaged_one_is_made_again(tmp_path, new_daemon):
    story = Story(tmp_path / "story", new_daemon()).init().tell(*STEPS)
    path = story.indexes / "history.db"

    def answers():
        return story.call("log", query="pickle payload"), story.call(
            "log", target="encode_payload", patch=True
        )

    first = answers()
    story.daemon.stop()
    assert answers() == first

    story.daemon.stop()
    path.write_bytes(path.read_bytes()[:4096] + b"x" * 60_000)
    assert answers() == first

    story.daemon.stop()
    apsw.Connection(str(path)).pragma("user_version", 99)
    with pytest.raises(WhereatError, match="A newer whereat"):
        answers()


def test_a_plain_folder_has_no_history(tmp_path, daemon):
    (tmp_path / "a.md").write_text("# A\n")
    daemon.call("register", root=str(tmp_path), name="without-history", collection=True)

    with pytest.raises(WhereatError, match="plain folder"):
        daemon.call("log", root=str(tmp_path), query="a")
    daemon.call("unregister", name="without-history")


@settings(max_examples=100)
@given(st.data())
def test_the_graph_agrees_with_a_plain_walk(data):
    def parents_of(n):
        return (
            st.just([n - 1]) | st.lists(st.integers(0, n - 1), max_size=3, unique=True) if n else st.just([])
        )

    parents = [data.draw(parents_of(n)) for n in range(data.draw(st.integers(1, 20)))]
    tips = data.draw(st.lists(st.integers(0, len(parents) - 1), max_size=4))
    graph = CommitGraph.empty().extended([(0, each) for each in parents[:5]])
    graph = graph.extended([(0, each) for each in parents[5:]])
    reached = []
    for number, each in enumerate(parents):
        reached.append({number}.union(*(reached[parent] for parent in each)))

    expected = [next((tip for tip in tips if n in reached[tip]), NO_COMMIT) for n in range(len(parents))]
    assert graph.first_reaching(tips).tolist() == expected
    assert set(graph.heads()) == set(range(len(parents))).difference(*parents)
