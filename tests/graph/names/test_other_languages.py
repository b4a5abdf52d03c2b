"""What resolution does for the languages that share names without imports, or write members outside types."""

import pytest


def test_go_methods_across_the_files_of_a_package(check_references):
    check_references("""
        #- go.mod
        module example.com/shop
        #- cart/cart.go
        package cart
        type Cart struct{}
        func New() *Cart { return nil }
        #- cart/total.go
        package cart
        func (c *Cart) To$0tal() int { return c.Total() }
        //                                    ^^^^^
        #- main.go
        package main
        import "example.com/shop/cart"
        func main() { cart.New().Total() }
        //                       ^^^^^
        func other(cart *cart.Cart) { cart.Total() }
        //                                 ^^^^^
    """)


def test_rust_paths_need_no_import(check_references):
    check_references("""
        #- Cargo.toml
        [package]
        name = "shop"
        #- src/lib.rs
        mod tax;
        fn f() { crate::tax::Tax::new().rate(); }
        //                              ^^^^
        #- src/tax.rs
        pub struct Tax;
        impl Tax { pub fn new() -> Self { Tax } pub fn ra$0te(&self) {} }
    """)


def test_a_java_constructor_does_not_hide_its_class(check_references):
    check_references("""
        #- shop/Cart.java
        package shop;
        class Ca$0rt { Cart() {} Cart copy() { return new Cart(); } }
        //                     ^^^^                     ^^^^
        #- shop/Bill.java
        package shop;
        class Bill { Cart cart; }
        //           ^^^^
        #- other/Cart.java
        package other;
        class Cart { Cart next; }
    """)


def test_a_java_call_never_means_a_field(check_references):
    check_references("""
        #- Base.java
        class Base { int size; int si$0ze() { return size; } }
        #- Cart.java
        class Cart extends Base { int f(int size) { return size + size(); } }
        //                                                        ^^^^
    """)


def test_a_csharp_property_does_not_hide_its_type(check_references):
    check_references("""
        #- a.cs
        class Cart { public int To$0tal() => 0; }
        class Gift : Cart { Cart Cart { get; } int F() => new Cart().Total() + base.Total() + Cart.Total(); }
        //                                                           ^^^^^          ^^^^^          ^^^^^
    """)


def test_a_c_prototype_leads_to_its_definition(check_definition):
    check_definition("""
        #- tax.h
        int rate(void);
        #- tax.c
        int rate(void) { return 1; }
        //  ^^^^
        #- ship.c
        static int rate(void) { return 2; }
        #- main.c
        #include "tax.h"
        int main(void) { return ra$0te(); }
    """)


def test_a_c_variable_does_not_hide_its_type(check_references):
    check_references("""
        #- fs.h
        struct inode { int si$0ze; };
        struct page { int size; };
        #- fs.c
        int f(struct inode *inode, struct inode *other, struct page *page) {
          return inode->size + other->size + page->size;
        //              ^^^^          ^^^^
        }
    """)


def test_a_later_clause_is_no_call(check_references):
    check_references(
        """
        #- a.ex
        defmodule A do
          def f(1), do: 1
          def f(x), do: f(x - 1)
        #               ^
        end
        """,
        name="f",
    )


def test_lua_methods_of_a_table(check_references):
    check_references("""
        #- cart.lua
        local Cart = {}
        Cart.__index = Cart
        function Cart:to$0tal() end
        function Cart:show() return self:total() end
        --                               ^^^^^
        return Cart
        #- main.lua
        local Basket = require("cart")
        Basket:total()
        --     ^^^^^
    """)


def test_an_extension_of_a_built_in_type_resolves(check_references):
    check_references("""
        #- a.swift
        extension String { func sho$0ut() {} }
        func f(s: String) { s.shout(); "a".shout() }
        //                    ^^^^^        ^^^^^
    """)


def test_a_call_leads_to_its_own_overload(check_definition):
    check_definition("""
        #- Kiln.java
        class Kiln {
            void fire() { fi$0re(90); }
            void fire(int minutes) {}
        //       ^^^^
        }
    """)


def test_new_leads_to_the_constructor_that_it_runs(check_definition):
    check_definition("""
        #- Kiln.java
        class Kiln {
            Kiln() {}
            Kiln(int heat) {}
        //  ^^^^
            static Kiln hot() { return new Ki$0ln(900); }
        }
    """)


def test_a_path_leads_through_a_re_export(check_definition):
    check_definition(
        """
        #- shop/src/lib.rs
        pub mod sync;
        #- shop/src/fake.rs
        mod sync { struct Latch; }
        #- shop/src/sync/mod.rs
        mod latch;
        pub use latch::Latch;
        #- shop/src/sync/latch.rs
        pub struct Latch;
        //         ^^^^^
        """,
        name="shop::sync::Latch",
    )


def test_references_to_methods_are_calls(repo):
    repo.write("""
        #- Shop.java
        class Kiln { int start() { return 1; } }
        class Shop { Object heat(List<Kiln> all) { return all.stream().map(Kiln::start); } }
    """)
    assert [hit["name"] for hit in repo.hits("hierarchy", name="Kiln.start", direction="callers")] == ["heat"]


@pytest.mark.parametrize(
    ("files", "target", "reached"),
    [
        (
            """
            #- a.swift
            func tick() {}
            class Kiln {
                func fire(minutes: Int) { tick() }
                func fire(glaze: String) {}
            }
            func timed(k: Kiln) { k.fire(minutes: 3) }
            func glazed(k: Kiln) { k.fire(glaze: "ash") }
            """,
            "tick",
            {"fire", "timed"},
        ),
        (
            """
            #- a.go
            package a
            type Heater interface { Warm() }
            type Kiln struct{}
            func (k *Kiln) Warm() {}
            func Open(h Heater) { h.Warm() }
            """,
            "Kiln.Warm",
            {"Open"},
        ),
        (
            """
            #- Dial.tsx
            export default function Dial() { return <b />; }
            #- Panel.tsx
            const Later = lazy(() => import('./Dial'));
            export function Panel() { return <Later />; }
            """,
            "Dial",
            {"Panel"},
        ),
    ],
    ids=["one overload", "an interface", "a lazy component"],
)
def test_impact_follows(repo, files, target, reached):
    names = {hit.get("name") for hit in repo.write(files).hits("impact", target=target)}
    assert names & {"fire", "timed", "glazed", "Open", "Panel"} == reached


def test_the_types_that_satisfy_an_interface(repo):
    repo.write("""
        #- a.go
        package a
        type Heater interface { Warm(degrees int) error }
        type Kiln struct{}
        func (k *Kiln) Warm(degrees int) error { return nil }
        type Wheel struct{}
        func (w *Wheel) Warm() {}
    """)
    for name, line in (("Heater", 3), ("Heater.Warm", 4)):
        assert [hit["line"] for hit in repo.hits("hierarchy", name=name, direction="implementations")] == [
            line
        ]
