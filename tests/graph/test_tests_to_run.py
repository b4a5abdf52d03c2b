"""The tests that `impact` lists, their order, their names, and the commands that run them."""

import os
import subprocess
import sys

import pytest

LIBRARY = """
    #- lib/core.py
    import threading
    def leaf(): ...
    def outer():
        def inner(): ...
        return map(inner, [])
    def in_callback(): ...
    def with_callback():
        return sorted([], key=lambda x: in_callback())
    class Job(threading.Thread):
        def run(self): ...
    class Duck:
        def quack(self): ...
    class Goose:
        def quack(self): ...
    def named_once():
        Duck.quack(None)
    def noisy(bird):
        bird.quack()
    #- tests/test_outer_call.py
    from lib.core import outer, with_callback
    def test_one():
        outer()
    def test_two():
        with_callback()
    #- tests/test_threads.py
    from lib.core import Job
    def started():
        Job().start()
    class TestThreads:
        def test_starts(self):
            started()
        def test_idle(self): ...
    #- tests/test_pond.py
    from lib.core import Duck, noisy
    def test_pond():
        noisy(Duck())
"""


def listed(repo, target):
    tests = repo.call("impact", target=target)["tests"]
    return [(test["path"], test["names"]) for test in tests if test["certainty"] != "name_only"]


def test_what_is_never_named_is_reached_through_what_encloses_it(repo):
    repo.write(LIBRARY)
    assert listed(repo, "lib/core.py:outer.inner") == [("tests/test_outer_call.py", ["test_one"])]
    assert listed(repo, "in_callback") == [("tests/test_outer_call.py", ["test_two"])]
    assert listed(repo, "Job.run") == [("tests/test_threads.py", ["TestThreads.test_starts"])]
    assert listed(repo, "Duck.quack") == [("tests/test_pond.py", ["test_pond"])]
    assert listed(repo, "Goose.quack") == []


def test_the_walk_has_no_depth_and_the_nearest_come_first(repo):
    chain = "def f0(): ...\n" + "".join(f"def f{n}(): f{n - 1}()\n" for n in range(1, 31))
    tests = {
        f"test_{name}.py": f"import a\ndef test(): a.f{n}()\n" for name, n in (("x", 30), ("y", 0), ("z", 9))
    }
    found = repo.write({"a.py": chain} | tests).call("impact", target="f0", depth=1)["tests"]
    assert [(test["path"], test["depth"]) for test in found] == [
        ("test_y.py", 1),
        ("test_z.py", 10),
        ("test_x.py", 31),
    ]


def test_a_registered_leaf_names_its_own_tests_and_few_others(repo):
    repo.write({f"tests/test_other{n}.py": "import app\ndef test_it(): ...\n" for n in range(30)})
    repo.write("""
        #- app/__init__.py
        from . import filters
        #- app/filters.py
        import registry
        @registry.add
        def word_count(text): ...
        @registry.add
        def trim_filter(text): ...
        #- tests/test_filter.py
        #- tests/test_trim.py
        #- tests/test_word_count.py
        def test_it(): render("{{ a|word_count }}")
    """)
    answer = repo.call("impact", target="word_count")
    assert answer["tests"][0]["path"] == "tests/test_word_count.py"
    assert (len(answer["tests"]), answer["summary"]["farther_tests"]) == (20, 11)
    assert repo.call("impact", target="trim_filter")["tests"][0]["path"] == "tests/test_trim.py"
    assert "left out: 11." in repo.run("impact", "word_count", "--tests").stderr


def test_a_fixture_that_nothing_names_reaches_the_tests_below_it(repo):
    repo.write("""
        #- a.py
        def reset(): ...
        #- tests/db/conftest.py
        import pytest, a
        @pytest.fixture(autouse=True)
        def clean(): a.reset()
        #- tests/db/test_rows.py
        def test_rows(): ...
        #- tests/test_apart.py
        def test_apart(): ...
    """)
    assert [test["path"] for test in repo.call("impact", target="reset")["tests"]] == [
        "tests/db/test_rows.py"
    ]


JAVASCRIPT = """
    #- web/tax.js
    export function rate() {}
    #- web/it's.test.js
    import { rate } from './tax'
    describe('tax', () => {
      it('is flat', () => {
        rate()
      })
      it('is idle', () => {})
    })
    #- web/package.json
    {"devDependencies": {"%s": "1"}}
"""
GO = """
    #- m/go.mod
    module example.com/m
    #- m/tax/tax.go
    package tax
    func rate() {}
    #- m/tax/tax_test.go
    package tax
    func TestFlat(t *testing.T) { rate() }
    func TestIdle(t *testing.T) {}
"""
RUST = """
    #- Cargo.toml
    [package]
    name = "shop"
    #- src/lib.rs
    pub mod tax;
    #- src/tax.rs
    pub fn rate() {}
    mod tests {
        fn flat() { super::rate() }
    }
    #- tests/whole.rs
    use shop::tax::rate;
    fn works() { rate() }
"""


@pytest.mark.parametrize(
    ("files", "names", "printed"),
    [
        (
            JAVASCRIPT % "jest",
            ["is flat"],
            """(cd ./web && npx jest --runTestsByPath 'it'"'"'s.test.js')\n""",
        ),
        (JAVASCRIPT % "vitest", ["is flat"], """(cd ./web && npx vitest run 'it'"'"'s.test.js')\n"""),
        (JAVASCRIPT % "other", ["is flat"], ""),
        (GO, ["TestFlat"], "(cd ./m && go test -run '^(TestFlat|TestIdle)$' ./tax)\n"),
        (RUST, ["tests.flat", "works"], "cargo test -- tax::\ncargo test --test=whole\n"),
    ],
    ids=["jest", "vitest", "unknown", "go", "cargo"],
)
def test_names_and_commands(repo, files, names, printed):
    tests = repo.write(files).call("impact", target="rate")["tests"]
    assert [name for test in tests for name in test["names"]] == names
    done = repo.run("impact", "rate", "--test-commands")
    assert (done.stdout, "No command is known for 1 test file" in done.stderr) == (printed, not printed)


def test_a_function_with_a_tests_attribute_is_a_test_wherever_it_is(repo):
    repo.write("""
        #- Cargo.toml
        [package]
        name = "shop"
        #- src/lib.rs
        pub mod tax;
        mod cart;
        mod till;
        #- src/tax.rs
        pub fn rate() {}
        mod tests;
        #- src/tax/tests.rs
        #[test]
        fn flat() { super::rate() }
        #- src/cart.rs
        mod checks {
            fn filled() { crate::tax::rate() }
            #[tokio::test]
            async fn sums() { filled() }
        }
        #- src/till.rs
        #[cfg(test)]
        fn helper() { crate::tax::rate() }
        #- tests/whole.rs
        #[test] fn works() { shop::tax::rate() }
        #- src/main/Tax.java
        class Tax { static void levy() {} }
        #- src/test/OtherTest.java
        class OtherTest {}
        #- src/test/CheckoutIT.java
        class CheckoutIT {
            void prepare() { Tax.levy(); }
            @Test
            void paysOnce() { prepare(); }
        }
    """)
    assert sorted(listed(repo, "rate")) == [
        ("src/cart.rs", ["checks.sums"]),
        ("src/tax/tests.rs", ["flat"]),
        ("tests/whole.rs", ["works"]),
    ]
    assert listed(repo, "levy") == [("src/test/CheckoutIT.java", ["CheckoutIT.paysOnce"])]


def test_titled_tests_are_found_whatever_their_file_is_called_and_however_they_are_written(repo):
    repo.write("""
        #- tax.js
        export function rate() {}
        #- other.test.js
        it('is apart', () => {})
        #- __tests__/support.js
        import { rate } from '../tax'
        export const flat = rate()
        #- __tests__/money.js
        import { rate } from '../tax'
        test.each([f(1), 2])('in a row %i', () => { rate() })
        it.each([
          [1],
        ])('in a table', () => {
          rate()
        })
        it(
          'on its own line',
          () => {
            rate()
          },
        )
        it('in one line', () => rate(f()('x')))
    """)
    titles = ["in a row %i", "in a table", "on its own line", "in one line"]
    assert listed(repo, "rate") == [("__tests__/money.js", titles)]


def test_a_shell_runs_the_command_whatever_the_files_are_called(repo):
    names = ["test_$(touch made) 'a'.py", "-x_test.py", "test_中文.py"]
    repo.write({f"my project/{name}": "import tax\ndef test_it(): tax.rate()\n" for name in names})
    repo.write({"my project/tax.py": "def rate(): ...\n", "my project/pytest.ini": "[pytest]\n"})
    command = repo.run("impact", "rate", "--test-commands").stdout
    environment = {"PATH": os.path.dirname(sys.executable) + os.pathsep + os.defpath}
    done = subprocess.run(
        ["sh", "-c", command], cwd=repo.path, env=environment, capture_output=True, text=True
    )
    assert "3 passed" in done.stdout
    assert not list(repo.path.rglob("made"))


def test_a_test_file_whose_name_is_not_utf8(repo):
    name = os.fsdecode(b"test_caf\xe9.py")
    repo.write({"tax.py": "def rate(): ...\n", name: "import tax\ndef test_it(): tax.rate()\n"})
    done = repo.run("impact", "rate", "--test-commands")
    assert (done.stdout, "No command is known for 1 test file" in done.stderr) == ("", True)
