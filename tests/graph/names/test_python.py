"""References in Python."""


def test_follows_an_aliased_import(check_references):
    hits = check_references("""
        #- shop/tax.py
        def ra$0te(): ...
        #- shop/cart.py
        from .tax import rate as vat
        #                ^^^^
        def total(): return vat()
        #                   ^^^
        #- shop/ship.py
        def rate(): ...
        rate()
    """)
    assert [(hit["role"], hit["container"]) for hit in hits] == [("import", ""), ("call", "total")]


def test_follows_re_exports_wildcards_and_modules(check_references):
    check_references("""
        #- src/shop/tax.py
        def ra$0te(): ...
        #- src/shop/__init__.py
        from shop.tax import *
        from .tax import rate as levy
        #                ^^^^
        #- tests/test_tax.py
        import shop.tax
        import shop.tax as t
        from shop import rate, tax, levy
        #                ^^^^       ^^^^
        x = shop.tax.rate, t.rate, tax.rate, shop.levy
        #            ^^^^    ^^^^      ^^^^       ^^^^
    """)


def test_ignores_comments_and_strings_but_not_what_is_formatted(check_references):
    check_references("""
        #- a.py
        def ra$0te():
            "rate"  # rate()
            return f"é rate {rate()}"
        #                    ^^^^
    """)


def test_locals_shadow(check_references):
    check_references("""
        #- a.py
        def ra$0te(): ...
        def parameter(rate=rate): return rate
        #                  ^^^^
        def assigned_later():
            print(rate)
            rate = 1
        def loops(xs):
            return [rate for rate in xs], lambda rate: rate, rate
        #                                                    ^^^^
        def unpacks(xs):
            with xs as (a, rate): return rate
        def keyword(): return parameter(rate=1)
        class A:
            before = rate
        #            ^^^^
            def rate(self): return rate
        #                          ^^^^
            after = rate
    """)


def test_a_local_has_its_own_references(check_references):
    check_references("""
        #- a.py
        def outer(co$0unt):
            def inner():
                nonlocal count
        #                ^^^^^
                count = 2
        #       ^^^^^
            return count
        #          ^^^^^
        def other(count): return count
    """)


def test_members_through_self_super_and_bases(check_references):
    check_references("""
        #- base.py
        class Base:
            def sa$0ve(self): ...
            @classmethod
            def make(cls): cls().save()
        #                        ^^^^
        #- a.py
        from base import Base
        class Plain(Base):
            def go(self): self.save()
        #                      ^^^^
        class Own(Base):
            def save(self): super().save()
        #                           ^^^^
        class Other:
            def save(self): self.save()
    """)


def test_a_shared_base_comes_last(check_definition):
    check_definition("""
        #- a.py
        class Root:
            def run(self): ...
        class Left(Root): ...
        class Right(Root):
            def run(self): ...
        #       ^^^
        class Both(Left, Right): ...
        Both().ru$0n()
    """)


def test_types_from_annotations_constructors_and_returns(check_references):
    check_references("""
        #- a.py
        from typing import Optional
        class Cart:
            def to$0tal(self): ...
            def again(self): return self
        class Bill:
            def __init__(self): self.cart = Cart()
            def total(self): ...
            @property
            def last(self) -> "Cart": ...
        def make(): return Cart()
        async def use(a: Cart, b: Optional[Cart], c: Cart | None, d: list[Cart], bill: Bill):
            a.total(), b.total(), c.total(), d[0].total(), bill.total()
        #     ^^^^^      ^^^^^      ^^^^^         ^^^^^
            bill.cart.total(), bill.last.total(), (await make()).again().total()
        #             ^^^^^              ^^^^^                           ^^^^^
            for each in d: each.total()
        #                       ^^^^^
    """)


def test_the_nearest_assignment_gives_the_type(check_references):
    check_references("""
        #- a.py
        class A:
            def r$0un(self): ...
        class B:
            def run(self): ...
        def f(flag):
            x = A()
            x.run()
        #     ^^^
            x = B()
            x.run()
            if flag:
                x = A()
            x.run()
        #     ~~~
    """)


def test_a_list_is_no_caller_of_the_projects_append(check_references):
    check_references("""
        #- a.py
        class Log:
            def app$0end(self, x): ...
        def f(unknown, error_log):
            items = []
            [].append(1), items.append(1), unknown.append(1), error_log.append(1)
        #                                          ??????               ~~~~~~
    """)


def test_an_unknown_receiver_is_likely_only_without_rivals(check_references):
    check_references(
        """
        #- a.py
        class A:
            def only_here(self): ...
            def twice(self): ...
        class B:
            def twice(self): ...
        def f(x):
            x.only_here(), x.twice()
        #     ~~~~~~~~~
    """,
        name="only_here",
    )


def test_fields_and_keyword_arguments(check_references):
    check_references("""
        #- a.py
        class Point:
            wid$0th: int
            def grow(self): self.width = self.width + 1
        #                        ^^^^^        ^^^^^
        def scale(width): ...
        p = Point(width=1), scale(width=2)
        #         ^^^^^
    """)


def test_a_name_from_outside_has_references_too(check_references):
    check_references("""
        #- a.py
        import json
        x = json.du$0mps(1)
        #        ~~~~~
        #- b.py
        from json import dumps
        #                ~~~~~
        import pickle
        pickle.dumps(1)
    """)


def test_an_alias_of_an_import_that_leads_nowhere_is_not_lost(check_references):
    check_references("""
        #- a.py
        def ra$0te(): ...
        #- b.py
        from found_at_run_time import rate as vat
        #                             ????
        x = vat()
        #   ???
    """)


def test_overrides_and_test_doubles_are_no_rivals(check_references):
    check_references("""
        #- a.py
        class Loader:
            def lo$0ad(self): ...
        class Cached(Loader):
            def load(self): ...
        def f(x): x.load()
        #           ~~~~
        #- tests/test_a.py
        class Fake:
            def load(self): ...
        def f(x): x.load()
        #           ????
    """)


def test_types_from_bounds_casts_and_class_attributes(check_references):
    check_references("""
        #- a.py
        import typing as t
        class A:
            def r$0un(self): ...
        T = t.TypeVar("T", bound=A)
        class B:
            def run(self): ...
            @classmethod
            def set_up(cls): cls.a = A()
            def use(self, bounded: T, quoted: t.Optional["A"], x):
                y = t.cast(A, x)
                bounded.run(), quoted.run(), y.run(), self.a.run()
        #               ^^^           ^^^      ^^^           ^^^
    """)


def test_cycles_end(check_references):
    check_references("""
        #- a.py
        from b import B, loop
        class A(B):
            def f(self): return self.f().g
            def r$0un(self): ...
        x = x.y
        z = loop.run, x.run, A().f().run
        #        ???    ~~~          ~~~
        #- b.py
        from a import A, loop
        class B(A): ...
    """)


def test_a_very_long_chain_gets_an_answer(repo):
    repo.write({"a.py": "class A:\n    def again(self): return self\n(A()\n" + ".again()\n" * 900 + ")\n"})
    assert len(repo.hits("references", name="again")) == 900
    assert repo.paths("definition", path="a.py", line=903, column=3) == ["a.py"]
