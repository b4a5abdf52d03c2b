"""`diff` between releases, and the files that change together."""

import pytest

from tests.harness import split_files
from whereat.protocol.errors import WhereatError


def changed(story, **params):
    return [(hit["change"], hit["id"]) for hit in story.hits("diff", **params)]


def test_two_dots_compare_directly_and_three_from_the_merge_base(story):
    story.tell(("start", {"a.py": "a = 1\n"})).git("switch", "-c", "v1.x")
    story.tell(("backport", {"b.py": "b = 1\n"})).git("switch", "main")
    story.tell(("feature", {"c.py": "def c(): ...\n"})).write({"d.py": "d = 1\n"})

    assert changed(story, base="v1.x..main") == [("removed", "b.py:b"), ("added", "c.py:c")]
    assert changed(story, base="v1.x...main") == changed(story, base="v1.x...") == [("added", "c.py:c")]
    assert changed(story, base="main^{/sta..}") == [("added", "c.py:c"), ("added", "d.py:d")]
    with pytest.raises(WhereatError, match="names both ends"):
        story.call("diff", base="v1.x..main", head="main")


def test_a_path_filter_keeps_what_moved_out(story):
    moving = "def levy(price):\n    return price * 2\n"
    story.tell(("one", {"src/a.py": moving, "b.py": "b = 1\n"}))
    story.tell(("two", {"src/a.py": "", "b.py": "b = 2\n" + moving}))

    answer = story.call("diff", base="HEAD~..HEAD", path=["src/"])

    assert [(hit["change"], hit["id"]) for hit in answer["results"]] == [("moved", "b.py:levy")]
    assert [file["path"] for file in answer["files"]] == ["src/a.py"]


def test_api_keeps_only_what_is_public(story):
    files = split_files("""
        #- shop/__init__.py
        from ._core import passed_on
        #- shop/_core.py
        def passed_on(): ...
        def hidden(): ...
        #- shop/tax.py
        def _helper(): ...
        class _Inner:
            def visible(self): ...
        class Tax:
            def __init__(self): ...
            def _secret(self): ...
            def rate(self):
                def local(): ...
        #- shop/listed.py
        __all__ = ["named"]
        def named(): ...
        def unnamed(): ...
        #- tests/test_tax.py
        def test_rate(): ...
        #- web/price.ts
        export class Price {
          private round() {}
          format() {}
        }
        function local() {}
        #- lib/lib.go
        package lib
        func Open() {}
        func shut() {}
        #- lib/internal/x.go
        package internal
        func Open() {}
        #- Shop.java
        public class Shop {
          public void open() {}
          private static class Till { public void ring() {} }
        }
        #- Door.java
        public interface Door { void shut(); }
        #- src/lib.rs
        pub enum Way { In }
        impl Clone for Way {
            fn clone(&self) -> Way { Way::In }
        }
        impl Way {
            fn hidden(&self) {}
        }
        #- README.md
        # Shop
    """)
    story.tell(("empty", {}), ("all", files))

    public = {id for _, id in changed(story, base="HEAD~..HEAD", api=True)} - {"shop/listed.py:__all__"}

    assert public == {
        *("shop/_core.py:passed_on", "shop/listed.py:named", "lib/lib.go:Open"),
        *("shop/tax.py:Tax", "shop/tax.py:Tax.__init__", "shop/tax.py:Tax.rate"),
        *("web/price.ts:Price", "web/price.ts:Price.format", "Shop.java:Shop", "Shop.java:Shop.open"),
        *(
            "Door.java:Door",
            "Door.java:Door.shut",
            "src/lib.rs:Way",
            "src/lib.rs:Way.In",
            "src/lib.rs:Way.clone",
        ),
    }
    assert {id for _, id in changed(story, base="HEAD..HEAD~", api=True)} >= public


@pytest.mark.parametrize("count", [2, 8, 40])
def test_what_differs_in_a_signature_is_marked_however_long_it_is(story, count):
    def source(last):
        return (
            "def render(\n"
            + "".join(f"    option_{n}=None,  # why (\n" for n in range(count))
            + f"    {last},\n):\n    pass\n"
        )

    story.tell(("one", {"a.py": source("status=200")})).write({"a.py": source("status=None")})

    [hit] = story.hits("diff", base="HEAD")

    assert hit["change"] == "signature"
    assert [(p["side"], p["text"]) for p in hit["signature_parts"][1:]] == [
        ("old", "status=200"),
        ("new", "status=None"),
        ("both", ")"),
    ]
    marked = f"def render(…, option_{count - 1}=None, [-status=200-]{{+status=None+}})"
    short = "+ def render(option_0=None, option_1=None, status=None)"
    assert (marked if count > 2 else short) in story.run("diff", "HEAD", "--format", "tree").stdout
    assert (marked in story.run("diff", "HEAD").stdout) == (count > 2)


def test_one_class_of_a_ruby_module_is_not_the_module(story):
    def in_module(name):
        return f"module Shop\n  class {name}\n    def {name.lower()}; end\n  end\nend\n"

    story.tell(("one", {"cart.rb": in_module("Cart"), "till.rb": in_module("Till")}))
    story.tell(
        ("two", {"till.rb": None, "door.rb": in_module("Door")}), ("none", {"cart.rb": None, "door.rb": None})
    )

    assert [id for _, id in changed(story, base="HEAD~2..HEAD~")] == [
        *("till.rb:Shop.Till", "till.rb:Shop.Till.till", "door.rb:Shop.Door", "door.rb:Shop.Door.door")
    ]
    assert ("removed", "cart.rb:Shop") in changed(story, base="HEAD~..HEAD")


def test_files_that_change_together_are_named_once_history_is_read(story):
    for n in range(4):
        story.commit({"api.py": f"a = {n}\n", "schema.json": str(n), "gone.txt": str(n), f"once{n}.txt": ""})
        story.commit(
            {"api.py": f"a = -{n}\n", "sweep.txt": str(n)} | {f"many/{m}": str(n) for m in range(20)}
        )
    story.commit({"gone.txt": None}).write({"api.py": "a = 9\n"})
    assert story.call("diff")["usually_changed"] is None

    story.call("log", query="anything")

    usual = [{"path": "schema.json", "changed_with": {"path": "api.py"}, "count": 4, "total": 4}]
    assert (
        story.call("diff")["usually_changed"] == story.call("impact", target="a")["usually_changed"] == usual
    )
    assert "not in your branch\n  schema.json  in 4 of 4" in story.run("diff", "--format", "tree").stdout
    assert story.write({"schema.json": "9"}).call("diff", path=["*.py"])["usually_changed"] == []
