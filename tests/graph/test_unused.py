"""`unused` lists what nothing names, and nothing that is reached in another way."""

import pytest

from tests.harness import split_files


@pytest.fixture
def check(new_repo):
    """The definitions whose names start with `dead`, in any case, are the unused ones."""

    def run(text):
        files = split_files(text)
        repo = new_repo(files)
        defined = (hit for path in files for hit in repo.hits("outline", path=path))
        dead = {hit["name"] for hit in defined if hit["name"].lower().lstrip("_").startswith("dead")}
        assert dead and sorted(hit["name"] for hit in repo.hits("unused")) == sorted(dead)
        return repo

    return run


def test_python(check):
    repo = check("""
        #- pyproject.toml
        [project.scripts]
        shop = "shop.run:start"
        #- shop/__init__.py
        from .cart import Cart
        from .tax import *
        from . import tools
        def version(): ...
        #- shop/tools.py
        def handy(): ...
        #- shop/tax.py
        def rate(): ...
        def _dead_rate(): ...
        #- shop/cart.py
        class Cart:
            def total(self): ...
            def _dead_total(self): ...
        #- shop/listed.py
        __all__ = ["offered"]
        def offered(): ...
        def dead_unlisted(): ...
        #- shop/run.py
        import threading
        DEAD_LIMIT = 1
        def start(): Worker(), Walker(), Quick()
        def dead_loop(): dead_loop()  # start() calls dead_loop no more.
        def tested(): ...
        @app.route("/")
        def index(): ...
        class Worker(threading.Thread):
            def run(self): ...
        class Walker:
            def __len__(self): ...
            def walk(self, kind): getattr(self, "visit_" + kind)
            def visit_name(self): ...
            def guessed(self): ...
            @staticmethod
            def dead_static(): ...
        class Quick(Walker):
            def guessed(self): ...
        class DeadType:
            def covered(self): ...
        def main(thing): thing.guessed(), thing.walk()
        #- tests/test_run.py
        from shop.run import tested
        def test_it(): tested()
        #- README.md
        `dead_loop` is described here.
    """)
    assert {hit["name"] for hit in repo.hits("unused", target="shop/cart.py", include_api=True)} == {
        "total",
        "_dead_total",
    }
    done = repo.run("unused", "tax.py", cwd=repo.path / "shop")
    assert done.stdout == "tax.py:2:5: def _dead_rate(): ...\n" and "left out: api 1" in done.stderr


@pytest.mark.parametrize(
    "text",
    [
        """
        #- package.json
        {"exports": {".": "./dist/top.js"}}
        #- src/top.ts
        export * from "./all";
        export { Cart } from "./some";
        #- src/all.ts
        export function offered() {}
        function deadLocal() {}
        #- src/some.ts
        export class Cart { total() {} private deadPart() {} }
        export function deadExport() {}
        #- src/page.ts
        export default function Page(box) { box.open = () => 1; return { mounted() {} }; }
        export const revalidate = 60;
        #- src/route.ts
        export function GET() {}
        function deadHandler() {}
        """,
        """
        #- go.mod
        module shop
        #- a.go
        package shop
        func Offered() {}
        func init() {}
        func deadLocal() {}
        #- internal/b/b.go
        package b
        func DeadExport() {}
        """,
        """
        #- Cargo.toml
        [package]
        name = "shop"
        #- src/lib.rs
        pub struct Cart;
        impl Drop for Cart { fn drop(&mut self) {} }
        impl Cart { pub fn offered() {} #[inline] pub(crate) fn dead_part() {} }
        #[test]
        fn works() {}
        """,
        """
        #- App.java
        public class App {
            private int deadCount;
            public static void main(String[] words) { run(1); }
            static void run(int a) {}
            public void deadMethod() {}
            @Override public String toString() { return ""; }
            @Bean Object made() { return null; }
        }
        """,
    ],
)
def test_other_languages(check, text):
    check(text)


def test_terraform_powershell_and_what_patterns_read(check):
    repo = check("""
        #- main.tf
        variable "size" {}
        variable "dead_size" {}
        locals { dead_limit = 1 }
        resource "aws_thing" "till" { count = var.size }
        output "all" { value = 1 }
        #- Shop.psd1
        @{ FunctionsToExport = @('Get-Cart') }
        #- Shop.psm1
        function Get-Cart { get-rate }
        function Get-Rate {}
        function Dead-Cart {}
        #- till.proto
        service Till { rpc Pay(Bill) returns (Bill); }
        #- till.py
        def Pay(): ...
    """)
    assert repo.call("unused")["left_out"]["no_grammar"] == 2
