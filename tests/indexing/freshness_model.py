"""A state machine of saves, renames, ignore rules, git and crashes, after each of which answers are true."""

import re
import shutil
import tempfile
from pathlib import Path

from hypothesis import Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from tests.harness import Repo

FOLDERS = st.sampled_from(["pkg", "pkg/sub", "lib", "out"])
FILES = st.builds(
    lambda folder, name: f"{folder}/{name}".lstrip("/"),
    FOLDERS | st.just(""),
    st.sampled_from(["a.py", "b.py"]),
)
BRANCHES = st.sampled_from(["main", "side", "third"])
RULES = st.lists(st.sampled_from(["out/", "a.py", "!a.py", "sub/", "/b.py", "*.py", "!pkg/"]), max_size=3)
IGNORE_FILES = st.sampled_from([".gitignore", "pkg/.gitignore", "exclude"])
PLAIN_COMMANDS = ["stash -u", "stash pop", "reset --hard", "reset --hard HEAD~1", "clean -fdx", "restore ."]
PLAIN_COMMANDS += ["switch --detach", "merge --abort", "rebase --abort", "rm -r --cached .", "add -Af"]
BRANCH_COMMANDS = ["switch", "switch -f", "switch -C", "merge", "rebase", "cherry-pick", "branch -f"]


class Freshness(RuleBasedStateMachine):
    def __init__(self, daemon, counts):
        super().__init__()
        self.folder, self.counts = Path(tempfile.mkdtemp()), counts
        self.repo = Repo(self.folder / "main", daemon).init().commit({"a.py": "def first(): ...\n"})
        self.repo.git("branch", "side")
        self.trees = [self.repo]
        self.saves = 0

    @rule(path=FILES, way=st.sampled_from(["write", "rename", "create"]))
    def save(self, path, way):
        self.saves += 1
        text = f"def saved_{self.saves:05}(): ...\n"
        if way == "rename":
            self.repo.write({path + "~": text})
            (self.repo.path / (path + "~")).rename(self.repo.path / path)
        else:
            self.repo.write({path: None} if way == "create" else {}).write({path: text})

    @rule(path=FILES)
    def delete(self, path):
        self.repo.write({path: None})

    @rule(folder=FOLDERS)
    def delete_folder(self, folder):
        shutil.rmtree(self.repo.path / folder, ignore_errors=True)

    @rule(pair=st.tuples(FILES, FILES) | st.tuples(FOLDERS, FOLDERS))
    def rename(self, pair):
        old, new = (self.repo.path / name for name in pair)
        if old.exists() and not new.is_dir() and old not in new.parents:
            new.parent.mkdir(parents=True, exist_ok=True)
            old.rename(new)

    @rule(file=IGNORE_FILES, rules=RULES)
    def ignore(self, file, rules):
        tree, path = (self.trees[0], ".git/info/exclude") if file == "exclude" else (self.repo, file)
        tree.write({path: "".join(line + "\n" for line in rules)})

    @rule()
    def commit(self):
        self.repo.commit()

    @rule(
        command=st.sampled_from(PLAIN_COMMANDS)
        | st.builds("{} {}".format, st.sampled_from(BRANCH_COMMANDS), BRANCHES)
    )
    def git(self, command):
        self.repo.git(*command.split(), check=False)

    @rule()
    def move_to_the_other_worktree(self):
        if len(self.trees) == 1:
            self.repo.git("worktree", "add", "--detach", self.folder / "linked")
            self.trees.append(Repo(self.folder / "linked", self.repo.daemon))
        self.repo = self.trees[self.repo is self.trees[0]]

    @rule(dice=st.integers(0, 3))
    def kill_or_collect(self, dice):
        self.repo.daemon.kill() if dice == 3 else self.repo.daemon.call("gc")

    @rule(dice=st.integers(0, 3), path=FILES, way=st.sampled_from(["write", "rename", "create"]))
    def save_while_stopped(self, dice, path, way):
        if dice == 3:
            self.repo.daemon.stop()
            self.save(path, way)

    @invariant()
    def answers_are_true(self):
        self.counts["steps"] += 1
        for tree in self.trees:
            truth = tree.true_lines()
            assert tree.indexed_lines() == truth
            defined = {(path, number) for path, number, text in truth if re.match("def saved", text)}
            in_conflict = {path for path, _, text in truth if text.startswith("<<<<")}
            found = {(hit["path"], hit["line"]) for hit in tree.hits("symbols", query="saved_")}
            assert {place for place in defined if place[0] not in in_conflict} <= found <= defined
            assert set(tree.paths("search", query="saved", mode="text", limit=50)) == {
                path for path, _ in defined
            }
        listed = self.repo.git("grep", "-n", ".", "side", check=False).splitlines()
        rows = (line.split(":", 3) for line in listed)
        assert self.repo.indexed_lines(branch="side") == {(path, int(n), text) for _, path, n, text in rows}

    def teardown(self):
        self.repo.daemon.call("forget", root=str(self.repo.path))
        shutil.rmtree(self.folder)


def check_freshness(daemon, steps, first_seed=0):
    """Run the machine for at least so many steps, and return how many it made."""
    counts = {"steps": 0}
    options = settings(
        max_examples=3, stateful_step_count=40, phases=[Phase.generate], derandomize=False, deadline=None
    )
    while counts["steps"] < steps:
        first_seed += 1
        run_state_machine_as_test(seed(first_seed)(lambda: Freshness(daemon, counts)), settings=options)
    return counts["steps"]
