"""Resolved edges: what a save redoes, that they equal a search, and how they are built and kept."""

import os
import random
import re
from pathlib import Path

import numpy as np
import pytest

from tests.harness import Repo, split_files, wait_until
from whereat.analysis import digests
from whereat.analysis.detection import language_of
from whereat.graph import symbol_graph
from whereat.graph.edges import keeping, stored_uses
from whereat.graph.edges.joining import joined
from whereat.graph.reach import reach
from whereat.graph.references import Certainty, Navigator
from whereat.indexing import text_jobs
from whereat.protocol.requests.graph import ImpactRequest
from whereat.store.content import ContentStore
from whereat.store.hits import located_at
from whereat.store.layer import Layer
from whereat.store.paths import PathTable
from whereat.store.records import Key, hash_text
from whereat.store.view import About, View

SHOP = split_files("""
    #- shop/base.py
    import os
    class Base:
        def total(self):
            return 0
        def copy(self):
            made = Base()
            return made
    def helper():
        print("a")
    #- shop/cart.py
    from shop.base import Base
    class Cart(Base):
        def total(self): ...
        def same(self):
            return self
    class Till:
        def total(self): ...
    #- copies.py
    from shop.cart import Cart
    def go(): Cart().copy().total(), Cart().same().total()
    #- helps.py
    from shop.base import helper
    def go(cart): helper(), cart.total()
    #- wishes.py
    from shop.base import missing
    from shop.later import late
    def go(): missing(), late()
""")

SCHEMAS = split_files("""
    #- schema.sql
    CREATE TABLE Carts (id int);
    CREATE VIEW open AS SELECT c.ID FROM CARTS c;
    #- report.sql
    CREATE VIEW late AS SELECT * FROM carts JOIN Open ON true;
    #- main.tf
    module "tax" { source = "./tax" }
    output "sum" { value = module.tax.rate }
    #- tax/main.tf
    variable "rate" {}
    output "rate" { value = var.rate }
""")

OTHER_LANGUAGES = split_files("""
    #- go.mod
    module example.com/m
    #- p/a.go
    package p
    type Reader interface { Read() int }
    type File struct { size int }
    func (f *File) Read() int { return f.size }
    func Open() *File { return &File{size: 1} }
    #- p/b.go
    package p
    type Pipe struct { File }
    func (p Pipe) Close() { p.Read() }
    func Use(r Reader) { r.Read() }
    func Again() { Open().Read() }
    #- a/Shape.java
    package a;
    public class Shape {
        public int area() { return 0; }
        public Shape grown() { return new Shape(); }
    }
    #- b/Disc.java
    package b;
    import a.Shape;
    public class Disc extends Shape {
        public int area() { return grown().area(); }
    }
    #- lib.ts
    export class Box {
        open() { return new Lid() }
    }
    export class Lid {
        open() { return new Box() }
    }
    export default function make() { return new Box() }
    export { Lid as Cover }
    #- use.ts
    import create, { Box as Crate, Cover } from './lib'
    export function go(x) { create().open().open(); new Crate(); new Cover(); x.open() }
    #- Cargo.toml
    [package]
    name = "m"
    #- src/lib.rs
    mod user;
    pub struct Cup;
    pub struct Mug;
    impl Cup {
        pub fn fill(&self) -> Mug { Mug }
    }
    impl Mug {
        pub fn fill(&self) -> Cup { Cup }
    }
    #- src/user.rs
    use crate::Cup;
    fn go(cup: Cup) { cup.fill().fill(); }
""")


FRAMEWORKS = split_files("""
    #- shop/kiln.py
    from django import template
    register = template.Library()
    class Kiln:
        def peak(self): ...
    @register.filter(name="deg")
    def degrees(n): ...
    #- shop/templates/kiln.html
    {% if kiln.peak %}{{ kiln.peak|deg }}{% endif %}
    #- conftest.py
    import pytest
    from shop.kiln import Kiln
    @pytest.fixture
    def oven():
        return Kiln()
    #- tests/conftest.py
    import pytest
    @pytest.fixture(name="oven")
    def hotter(oven):
        return oven
    #- tests/test_kiln.py
    def test_peak(oven, patch):
        patch("shop.kiln.Kiln.peak"), oven.peak()
    #- shop.ts
    @Component({ selector: 'app-shop', templateUrl: './view.html' })
    export class Shop {
        light() {}
    }
    #- view.html
    <app-shop (click)="light()"></app-shop>
    #- firing.js
    export default { methods: { fire() {} } }
    #- Yard.vue
    <template><a @click="fire" /></template>
    <script>
    import firing from './firing'
    export default { mixins: [firing], mounted() { this.fire() } }
    </script>
""")


@pytest.fixture
def view_of(tmp_path):
    """Makes views of one store. Those with one root carry their tables over, as a worktree's do."""
    store = ContentStore(str(tmp_path / "content.db"))

    def view_of(files, root="warm", budget=1 << 30):
        keys = {path: Key(hash_text(text), "", language_of(path)) for path, text in files.items()}
        new = [(key, files[path].encode()) for path, key in keys.items() if not store.catalog.find(key)]
        store.add(text_jobs.prepare(new, None, list(digests.current().values()), 0))
        paths = PathTable(files)
        analyses = np.array([store.catalog.find(keys[path]) for path in paths.names], np.int32)
        return View(About(root=root, edge_budget=budget), paths, [Layer(store, analyses)])

    yield view_of
    store.close()


def completed(view):
    return keeping.complete_table(view, lambda: None)


@pytest.mark.parametrize(
    ("path", "old", "new", "redone"),
    [
        ("shop/base.py", "import os", "# A comment.\n\nimport os", []),
        ("shop/base.py", "import os", "import os, sys\nimport re", []),
        ("shop/base.py", 'print("a")', "os.sync()", []),
        ("shop/base.py", "    def copy", "    def other(self): ...\n    def copy", []),
        ("shop/base.py", "made = Base()", "made = os.sync()", ["copies.py"]),
        ("shop/base.py", "def helper()", "def helper(x)", ["helps.py"]),
        ("shop/base.py", "def helper", "def missing(): ...\ndef helper", ["wishes.py"]),
        ("shop/later.py", "", "late = 1\n", ["wishes.py"]),
        ("shop/unrelated.py", "", "def unheard_of(): ...\n", []),
    ],
)
def test_a_save_redoes_only_the_files_that_read_what_it_changed(view_of, path, old, new, redone):
    completed(view_of(SHOP))
    view = view_of(SHOP | {path: SHOP.get(path, "").replace(old, new)})
    assert {view.path(file) for file in keeping.table_of(view).unresolved(view)} == {path, *redone}


def test_one_more_method_leaves_the_results_that_looked_up_self_in_another(view_of):
    files = SHOP | {"shop/base.py": SHOP["shop/base.py"].replace("made = Base()", "made = self")}
    completed(view_of(files))
    added = files["shop/base.py"].replace("    def copy", "    def other(self): ...\n    def copy")
    rebound = files["shop/base.py"].replace("made = self", "self = os\n        made = self")
    for text, redone in ((added, []), (rebound, ["copies.py"])):
        view = view_of(files | {"shop/base.py": text})
        assert {view.path(file) for file in keeping.table_of(view).unresolved(view)} == {
            "shop/base.py",
            *redone,
        }


def edited(dice, originals, files):
    """A line goes or moves, a name becomes another, or a file goes or is as it was."""
    path = dice.choice(sorted(originals))
    if path not in files or dice.random() < 0.35:
        return files | {path: originals[path]}
    lines, names = files[path].split("\n"), list(re.finditer(r"\w+", files[path]))
    match dice.choices(["rename", "move", "cut", "delete"], [8, 3, 2, 1])[0]:
        case "rename" if names:
            name = dice.choice(names)
            return files | {
                path: name.string[: name.start()] + dice.choice(names)[0] + name.string[name.end() :]
            }
        case "move":
            line = lines.pop(dice.randrange(len(lines)))
            lines.insert(dice.randint(0, len(lines)), line)
        case "cut":
            del lines[dice.randrange(len(lines))]
        case _:
            return {other: text for other, text in files.items() if other != path}
    return files | {path: "\n".join(lines)}


@pytest.mark.parametrize(
    "originals",
    [SHOP, OTHER_LANGUAGES, FRAMEWORKS, SCHEMAS],
    ids=["python", "others", "frameworks", "schemas"],
)
@pytest.mark.parametrize("seed", range(int(os.environ.get("DERIVED_STATE_SEEDS", 1))))
def test_after_any_edits_a_carried_table_gives_the_graph_of_a_new_one(view_of, originals, seed):
    dice, files = random.Random(seed), originals
    for step in range(120):
        files = edited(dice, originals, files)
        warm, cold = view_of(files), view_of(files, root=f"cold {step}")
        ours, theirs = joined(warm, completed(warm)), joined(cold, completed(cold))
        assert ours.steps.tolist() == theirs.steps.tolist(), files
        assert ours.has_untyped_uses.tolist() == theirs.has_untyped_uses.tolist(), files


def own_source():
    folder = Path(keeping.__file__).parents[1] / "imports"
    return {f"whereat/graph/imports/{path.name}": path.read_text() for path in folder.glob("*.py")}


def many_homonyms():
    """More definitions than are all asked about, with subtypes, telling receivers, and a test's own type."""
    files = {f"m{n}.py": f"class Kind{n}:\n    def save(self): ...\n" for n in range(10)}
    return files | split_files("""
        #- below.py
        from m0 import Kind0
        class Root: ...
        class Leaf(Kind0, Root):
            def save(self): super().save()
        #- use.py
        from below import Kind0, Leaf, Root
        def go(x, old_kind1, kind2, root: Root, first: Kind0, leaf: Leaf):
            x.save(), old_kind1.save(), kind2.save(), root.save(), first.save(), leaf.save()
        #- test_it.py
        class Fake:
            def save(self): ...
        def test_it(x, fake): x.save(), fake.save()
    """)


@pytest.mark.parametrize(
    "files",
    [SHOP | OTHER_LANGUAGES, own_source(), many_homonyms(), FRAMEWORKS, SCHEMAS],
    ids=["mixed", "real", "homonyms", "frameworks", "schemas"],
)
def test_stored_edges_give_what_a_search_gives(view_of, files, monkeypatch):
    monkeypatch.setattr(stored_uses, "FEWEST_FILES", 0)
    monkeypatch.setattr(symbol_graph, "SEARCH_SECONDS", 600)
    stored, searched = view_of(files), view_of(files, root="searched", budget=0)
    completed(stored)
    graphs = [symbol_graph.symbol_graph(view, Certainty.LIKELY, lambda: None) for view in (stored, searched)]
    nodes = np.arange(graphs[0].numbering.count, dtype=np.int32)
    assert graphs[0].users(nodes).tolist() == graphs[1].users(nodes).tolist() != []
    navigators = Navigator(stored), Navigator(searched)
    for file in range(len(files)):
        for ordinal, symbol in enumerate(stored.symbols(file)):
            for target in (
                navigators[1].of(located_at(stored, file, ordinal)),
                navigators[1].named(symbol.name),
            ):
                ours, theirs = (each.references(target, Certainty.NAME_ONLY) for each in navigators)
                assert ours == theirs


def test_a_walk_that_runs_out_of_time_says_so(view_of, monkeypatch):
    monkeypatch.setattr(symbol_graph, "SEARCH_SECONDS", -1)
    found = reach(view_of(SHOP, budget=0), ImpactRequest(target="helper"), lambda: None)
    assert (len(found.walk), found.explorer.unfollowed, found.explorer.graph.is_out_of_time) == (0, 1, True)


def test_a_worker_resolves_unasked_and_what_it_stores_is_never_stale(new_daemon, tmp_path):
    users = {f"u{n}.py": "from a import rate\ndef go(): rate()\n" for n in range(120)}
    repo = Repo(tmp_path / "repo", new_daemon()).init().write(users | {"a.py": "def rate(): ...\n"})
    repo.call("index", wait="text")
    stored = repo.indexes / "edges"
    whole = wait_until(lambda: stored.exists() and stored.read_bytes())
    for data in (whole, whole[:-9], b""):
        repo.daemon.stop()
        stored.write_bytes(data)
        repo.write({"a.py": "from b import rate\n", "b.py": "\ndef rate(): ...\n", "u0.py": "rate = 1\n"})
        assert repo.call("impact", target="b.py:rate")["summary"]["reached"] == 120
        assert repo.call("references", name="b.rate")["total"] == 2 * 119 + 1


def test_waiting_for_edges_says_when_the_budget_forbids_them(repo, new_daemon, tmp_path):
    assert repo.write(SHOP).call("index", wait="edges")["edges_resolved"]
    small = Repo(tmp_path / "small", new_daemon(WHEREAT_EDGE_BUDGET="1")).init().write(SHOP)
    assert "Not all edges are resolved" in small.run("index", "--wait", "edges").stderr
