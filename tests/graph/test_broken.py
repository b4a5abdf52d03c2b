"""`diff` finds the calls that a new signature no longer fits, and the overrides that lost their parent."""

import re

import pytest

from tests.harness import split_files


@pytest.fixture
def check(new_repo):
    """`«old|new»` is the edit. `!problem: reason` ends each line that must be reported."""

    def run(text):
        files = split_files(text)
        marks = {
            (path, number, *found.groups())
            for path, body in files.items()
            for number, line in enumerate(body.split("\n"), 1)
            if (found := re.search(r" !(\w+): (.*)", line))
        }
        old, new = (
            {
                path: re.sub(r" !\w+: .*", "", re.sub(r"«(.*?)\|(.*?)»", side, body))
                for path, body in files.items()
            }
            for side in (r"\1", r"\2")
        )
        repo = new_repo(old).write(new)
        found = repo.call("diff")["broken"]
        assert {(hit["path"], hit["line"], hit["problem"], hit["reason"]) for hit in found} == marks
        return repo

    return run


def test_a_new_parameter_breaks_the_calls_that_lack_it(check):
    repo = check("""
        #- tax.py
        def rate(x«|, y»): ...
        #- cart.py
        from tax import rate, rate as vat
        rate(1) !call: lacks y
        vat(x=1) !call: lacks y
        rate(1«|, 2»)
        rate(*args) !unchecked: spreads its arguments
        map(rate, []) !unchecked: is not called here
        #- other.py
        def rate(x): ...
        rate(1)
    """)
    answer = repo.call("diff")
    assert (answer["summary"]["broken"], answer["summary"]["unchecked"]) == (2, 2)
    assert answer["broken"][0]["changed"] == "tax.py:rate"
    assert "cart.py:2:1: broken (rate: lacks y): rate(1)" in repo.run("diff").stdout
    tree = repo.run("diff", "--format", "tree").stdout
    assert tree.index("Broken") < tree.index("rate: lacks y") < tree.index("Check by hand")


def test_labels_order_and_defaults(check):
    check("""
        #- a.py
        def renamed(«size|count»): ...
        def swapped(«a, b|b, a»): ...
        def widened(a«|, b=1»): ...
        def starred(a, «|*, »b): ...
        async def typed(a: «int|str», b=0): ...
        renamed(1)
        renamed(size=1) !call: passes size, which is no parameter
        swapped(1, 2) !call: passes as b what was a
        swapped(a=1, b=2)
        widened(1)
        starred(1, 2) !call: passes too many arguments
        typed(1) !unchecked: the type of a changed
    """)


def test_constructors_and_methods(check):
    check("""
        #- a.py
        class Cart:
            def __init__(self, size«|, owner»): ...
            def add(self, item«|, count»): ...
            @classmethod
            def make(cls«|, size»): ...
        class Gift(Cart): ...
        class Big(Cart):
            def __init__(self):
                super().__init__(9) !call: lacks owner
                Cart.__init__(self, 9) !call: lacks owner
                Cart.__init__(self, 9«|, 1»)
            def add(self, item): ... !override: does not take count, as its parent does
        class Open(Cart):
            def add(self, *args): ...
        class Plain:
            «pass|def __init__(self, a): ...»
        cart = Cart(1) !call: lacks owner
        Gift(1) !call: lacks owner
        Big()
        cart.add(1) !call: lacks count
        Cart.make(«|1»)
        Plain() !call: lacks a
    """)


def test_an_override_loses_its_parent(check):
    check("""
        #- a.py
        class Base:
            def «save|store»(self):
                return 1
            def «load|read»(self):
                return 2
            def drop(self): ...
        class Order(Base):
            def save(self): ... !override: no longer overrides Base.save
            def «load|read»(self):
                return 3
        class Loose«(Base)|»:
            def drop(self): ... !override: no longer overrides Base.drop
    """)


def test_java_overloads_and_overrides(check):
    check("""
        #- Base.java
        class Base {
            Base(int a«|, int b») {}
            void put(int a«|, int b») {}
            void put(String a, String b, String c) {}
            «void drop(int a) {}|»
            void drop() {}
            void run(«int|String» a) {}
        }
        #- Job.java
        class Job extends Thread {
            @Override void run(«|int a») {} !unchecked: overrides a member that the repository does not define
        }
        #- Sub.java
        class Sub extends Base {
            Sub() { super(1); } !call: lacks b
            @Override void run(int a) {} !override: no longer overrides Base.run
            void use(Base base) {
                new Base(1); !call: lacks b
                base.put(1); !call: lacks b
                base.put("a", "b", "c");
                base.drop(1); !call: passes too many arguments
                base.drop();
            }
        }
    """)


def test_a_go_method_no_longer_implements_its_interface(check):
    check("""
        #- go.mod
        module shop
        #- a.go
        package shop
        type Store interface {
            Put(key string«|, age int»)
        }
        type Disk struct{}
        func (d Disk) Put(key string) {} !override: no longer overrides Store.Put
        func use(s Store) { s.Put("a") } !call: lacks age
    """)


@pytest.mark.parametrize(
    ("path", "definition", "call"),
    [
        ("a.js", "function f(x«|, y») {}", "f(1);"),
        ("a.ts", "const f = (x: number«|, y: number») => x;", "f(1);"),
        ("a.go", "package a; func f(x int«|, y int») {}", "func g() { f(1) }"),
        ("a.rs", "struct S; impl S { fn f(&self«|, y: u8») {} }", "fn g(s: S) { S::f(&s); }"),
        ("a.c", "void f(int x«|, int y») {}", "void g(void) { f(1); }"),
        ("a.cpp", "void f(int x«|, int y», int z = 0) {}", "void g() { f(1); }"),
        ("a.cs", "class A { public static void F(int x«|, int y») {} }", "class B { void G() { A.F(1); } }"),
        ("a.kt", "class A(val x: Int«|, val y: Int»)", "fun g() { A(1) }"),
        ("a.scala", "object A { def f(x: Int«|, y: Int») = 1 }", "object B { def g() = A.f(1) }"),
        ("a.swift", "func f(x: Int«|, y: Int») {}", "f(x: 1)"),
        ("a.rb", "class A; def initialize(x«|, y»); end; end", "A.new(1)"),
        ("a.php", "<?php class A { function __construct($x«|, $y») {} }", "new A(1);"),
        ("a.lua", "local function f(x«|, y») end", "f(1)"),
        ("a.zig", "fn f(x: u8«|, y: u8») void {}", "fn g() void { f(1); }"),
    ],
)
def test_each_language(check, path, definition, call):
    check(f"#- {path}\n{definition}\n{call} !call: lacks y\n")


def test_a_language_whose_arguments_are_not_read_gets_its_callers_listed(check):
    check("""
        #- a.ex
        defmodule A do def f(x«|, y») do x end end
        A.f(1) !unchecked: its arguments are not known
    """)


def test_calls_that_share_only_the_name_are_counted(check):
    repo = check("""
        #- a.py
        class A:
            def put(self«|, key»): ...
        class B:
            def put(self): ...
        def use(thing):
            thing.put()
    """)
    assert "share only its name, are left out: 1" in repo.run("diff").stderr
