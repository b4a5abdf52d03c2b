"""Imports lead to the files that each language's own rules give."""

import re

import pytest

from tests.harness import split_files


@pytest.fixture
def check(repo):
    """Each line that ends in `-> PATH…` depends on just those files, and no other line of its file does."""

    def check(text):
        files = split_files(text)
        repo.write({path: re.sub(r" *->.*", "", body) for path, body in files.items()})
        marked = {path: body for path, body in files.items() if "->" in body}
        assert marked
        for path, body in marked.items():
            lines = enumerate(body.split("\n"), 1)
            expected = {(n, target) for n, line in lines for target in line.partition("->")[2].split()}
            hits = repo.hits("dependencies", target=path, direction="imports")
            assert {(hit["site"]["line"], hit["path"]) for hit in hits} == expected, path

    return check


def test_python_layouts_and_relative_imports(check):
    check("""
        #- src/shop/__init__.py
        #- src/shop/tax.py
        #- src/shop/json.py
        #- src/shop/typed.pyi
        #- src/shop/pay/__init__.py
        #- src/shop/pay/card.py
        from .. import tax          -> src/shop/tax.py
        from . import charge        -> src/shop/pay/__init__.py
        from ..typed import Money   -> src/shop/typed.pyi
        from ...... import far
        import json
        #- tests/support.py
        #- tests/unit/test_card.py
        import shop.pay.card        -> src/shop/pay/card.py
        from shop import json       -> src/shop/json.py
        import support              -> tests/support.py
        import tax
    """)


def test_python_namespace_packages_and_namesakes(check):
    check("""
        #- libs/one/pyproject.toml
        #- libs/one/acme/log.py
        #- libs/two/src/acme/db/pool.py
        #- tests/fixtures/yaml/__init__.py
        #- scripts/requests.py
        #- app/logging.py
        #- app/main.py
        from acme import log            -> libs/one/acme/log.py
        from acme.db.pool import Pool   -> libs/two/src/acme/db/pool.py
        import yaml, requests, logging
    """)


def test_javascript_files(check):
    check("""
        #- src/a.ts
        #- src/b/index.tsx
        #- src/c.js
        #- src/c.d.ts
        #- src/d.mts
        #- src/e.service.ts
        #- src/data.json
        #- index.js
        #- src/main.ts
        import { a } from "./a.js"          -> src/a.ts
        import b from "./b"                 -> src/b/index.tsx
        export * from "./c"                 -> src/c.js src/c.d.ts
        const d = await import("./d.mjs")   -> src/d.mts
        const e = require("./e.service")    -> src/e.service.ts
        import data from "./data.json?raw"  -> src/data.json
        import top from ".."                -> index.js
        import a2 from "a"
    """)


def test_tsconfig_paths_through_extends_and_references(check):
    check("""
        #- configs/base.json
        { // A comment, and "//" in a string.
          "$schema": "https://example.com/*",
          "compilerOptions": {"baseUrl": "..", "paths": {"@/*": ["gone/*", "lib/*"], "@/ui/*": ["ui/*"],},},
        }
        #- web/tsconfig.json
        {"references": [{"path": "./tsconfig.app.json"}]}
        #- web/tsconfig.app.json
        {"extends": ["./tsconfig.app.json", "../configs/base"]}
        #- lib/money.ts
        #- lib/ui/button.ts
        #- ui/button.ts
        #- shared/index.ts
        #- web/main.ts
        import "@/money"      -> lib/money.ts
        import "@/ui/button"  -> ui/button.ts
        import "shared"       -> shared/index.ts
    """)


def test_javascript_workspaces(check):
    check("""
        #- packages/core/package.json
        {"name": "@acme/core",
         "exports": {".": {"import": "./dist/esm/main.js"}, "./x/*": "./dist/extra/*.js"}}
        #- packages/core/src/main.ts
        #- packages/core/src/extra/one.ts
        #- packages/plain/package.json
        {"name": "plain", "main": "lib/plain.js"}
        #- packages/plain/lib/plain.js
        #- test/fixtures/react/package.json
        {"name": "react"}
        #- test/fixtures/react/index.js
        #- app/package.json
        {"imports": {"#db": "./db/client.js"}}
        #- app/db/client.ts
        #- app/main.ts
        import "@acme/core"        -> packages/core/src/main.ts
        import "@acme/core/x/one"  -> packages/core/src/extra/one.ts
        import "plain"             -> packages/plain/lib/plain.js
        import "#db"               -> app/db/client.ts
        import "react"
    """)


def test_go_modules(check):
    check("""
        #- go.mod
        module example.com/shop
        replace example.com/old => ./forks/new
        #- forks/new/new.go
        package old
        #- tax/rate.go
        package tax
        func Rate() {}
        #- tax/unused.go
        package tax
        func Other() {}
        #- tax/rate_test.go
        package tax
        #- cmd/flags.go
        package main
        func parse() {}
        #- cmd/main.go
        package main
        import "example.com/shop/tax"  -> tax/rate.go
        import _ "example.com/old"     -> forks/new/new.go
        import "example.com/shopping/tax"
        func main() {
            tax.Rate()
            parse()                    -> cmd/flags.go
        }
    """)


def test_rust_modules_and_workspaces(check):
    check("""
        #- base/Cargo.toml
        [package]
        name = "shop-base"
        #- base/src/lib.rs
        pub mod money;                  -> base/src/money.rs
        #- base/src/money.rs
        #- app/src/main.rs
        mod cart;                       -> app/src/cart.rs
        mod pay;                        -> app/src/pay/mod.rs
        #- app/src/cart.rs
        mod line;                       -> app/src/cart/line.rs
        use crate::pay::{card::Kind::Visa};  -> app/src/pay/card.rs
        use shop_base::money::Money;    -> base/src/money.rs
        use std::fmt;
        mod tests {
            use super::*;
        }
        #- app/src/cart/line.rs
        use super::Cart;                -> app/src/cart.rs
        use super::super::pay;          -> app/src/pay/mod.rs
        #- app/src/pay/mod.rs
        use self::card::Kind;           -> app/src/pay/card.rs
        #- app/src/pay/card.rs
    """)


def test_java_packages(check):
    check("""
        #- core/src/main/java/shop/tax/Rate.java
        package shop.tax;
        public class Rate { public static int of() { return 1; } }
        #- core/src/main/java/shop/money/Euro.java
        package shop.money;
        public class Euro {}
        #- core/src/main/java/shop/money/Yen.java
        package shop.money;
        public class Yen {}
        #- elsewhere/Line.java
        package shop;
        class Line {}
        #- app/src/main/java/shop/Cart.java
        package shop;
        import static shop.tax.Rate.of;  -> core/src/main/java/shop/tax/Rate.java
        import shop.money.*;             -> core/src/main/java/shop/money/Euro.java
        import java.util.List;
        class Cart {
            Euro total;
            Line line;                   -> elsewhere/Line.java
        }
    """)


def test_c_includes(check):
    check("""
        #- include/shop/tax.h
        #- include/config.h
        #- tools/config.h
        #- compat/string.h
        #- src/cart.h
        #- src/base.hpp
        #- src/pay/card.cpp
        #include <shop/tax.h>    -> include/shop/tax.h
        #include "config.h"      -> include/config.h
        #include "cart.h"        -> src/cart.h
        #include "../base.hpp"   -> src/base.hpp
        #include <string.h>
        #include <vector>
    """)


def test_other_languages_by_module_path(check):
    check("""
        #- lua/shop/tax/init.lua
        #- lua/shop/cart.lua
        local tax = require("shop.tax")  -> lua/shop/tax/init.lua
        #- lib/shop/tax.rb
        #- lib/shop/json.rb
        #- lib/shop/cart.rb
        require "shop/tax"               -> lib/shop/tax.rb
        require "json"
        #- scripts/lib.sh
        #- scripts/run.sh
        source "$(dirname "$0")/lib.sh"  -> scripts/lib.sh
        #- lib/anywhere.ex
        defmodule Shop.Tax do
        end
        #- lib/cart.ex
        defmodule Shop.Cart do
          alias Shop.Tax                 -> lib/anywhere.ex
        end
        #- src/Shop/Tax.hs
        module Shop.Tax where
        #- app/Main.hs
        import Shop.Tax                  -> src/Shop/Tax.hs
        #- src/Rate.php
        <?php namespace Shop\\Tax; class Rate {}
        #- src/Cart.php
        <?php
        use Shop\\Tax\\Rate;               -> src/Rate.php
        #- zig/tax.zig
        #- zig/main.zig
        const tax = @import("tax.zig");  -> zig/tax.zig
        const std = @import("std");
        #- Sources/Combine.swift
        #- Sources/Cart.swift
        import Combine                   ->
    """)


@pytest.mark.parametrize("broken", ["{", "[]", '{"compilerOptions": {"paths": {"@/*": 1}}, "extends": 2}'])
def test_a_changed_manifest_counts_at_once(repo, broken):
    config = '{"compilerOptions": {"paths": {"@/*": ["./%s/*"]}}}'
    repo.write(
        {"a/x.ts": "", "b/x.ts": "", "main.ts": 'import "@/x"', "tsconfig.json": '{"extends": "./base"}'}
    )
    for text, expected in [(config % "a", ["a/x.ts"]), (broken, []), (config % "b", ["b/x.ts"])]:
        repo.write({"base.json": text})
        assert repo.paths("dependencies", target="main.ts") == expected


def test_a_declaration_that_moves_counts_at_once(repo):
    repo.write({"a.go": "package p\nfunc F() {}", "b.go": "package p", "c.go": "package p\nfunc G() { F() }"})
    assert repo.paths("dependencies", target="c.go") == ["a.go"]
    repo.write({"a.go": "package p", "b.go": "package p\nfunc F() {}"})
    assert repo.paths("dependencies", target="c.go") == ["b.go"]


def test_each_tsconfig_holds_for_its_own_files(check):
    check("""
        #- tsconfig.json
        {"files": [], "references": [{"path": "./tsconfig.web.json"}, {"path": "./config/server.json"}]}
        #- tsconfig.web.json
        {"include": ["web/**/*.ts"], "compilerOptions": {"paths": {"@/*": ["./web/*"]}}}
        #- config/server.json
        {"include": ["../server"], "compilerOptions": {"paths": {"@/*": ["../server/*"]}}}
        #- web/x.ts
        #- server/x.ts
        #- web/m.ts
        import '@/x'    -> web/x.ts
        #- server/m.ts
        import '@/x'    -> server/x.ts
        #- tools/m.ts
        import '@/x'
        import './n'    -> tools/n.ts
        #- tools/n.ts
    """)


def test_tsconfig_folders_and_suffixes(check):
    check("""
        #- base.json
        {"compilerOptions": {"paths": {"@/*": ["${configDir}/src/*"]}, "moduleSuffixes": [".ios", ""]}}
        #- app/tsconfig.json
        {"extends": "../base.json", "compilerOptions": {"rootDirs": ["src", "made"]}}
        #- app/src/lib/x.ts
        #- app/src/y.ts
        #- app/src/y.ios.ts
        #- app/src/y.android.ts
        #- app/made/z.ts
        #- app/src/m.ts
        import '@/lib/x'    -> app/src/lib/x.ts
        import './y'        -> app/src/y.ios.ts
        import './z'        -> app/made/z.ts
    """)


def test_aliases_of_bundlers_and_frameworks(check):
    check("""
        #- vite/vite.config.js
        export default { resolve: { alias: { '@': fileURLToPath(new URL('./src', import.meta.url)) } } };
        #- vite/src/a.js
        #- vite/src/m.js
        import '@/a'        -> vite/src/a.js
        #- list/vite.config.ts
        export default { resolve: { alias: [{ find: '~lib', replacement: resolve(top, 'src', 'lib') }] } };
        #- list/src/lib/a.js
        #- list/m.js
        import '~lib/a'     -> list/src/lib/a.js
        import '@/a'
        #- pack/webpack.config.js
        module.exports = { resolve: { alias: { Parts: path.resolve(__dirname, 'src/parts/'), b: 'c' } } };
        #- pack/jest.config.js
        module.exports = { moduleNameMapper: { '^#/(.*)$': '<rootDir>/src/$1' } };
        #- pack/src/parts/index.js
        #- pack/src/a.js
        #- pack/m.js
        import 'Parts'      -> pack/src/parts/index.js
        import '#/a'        -> pack/src/a.js
        #- nuxt/nuxt.config.ts
        #- nuxt/tsconfig.json
        { "extends": "./.nuxt/tsconfig.json" }
        #- nuxt/lib/a.ts
        #- nuxt/pages/m.ts
        import '~/lib/a'    -> nuxt/lib/a.ts
    """)


def test_packages_under_other_names_and_those_of_node(check):
    check("""
        #- a/package.json
        {"name": "a", "dependencies": {"core": "workspace:@o/b@*", "near": "file:../c"}}
        #- b/package.json
        {"name": "@o/b", "main": "src/index.ts"}
        #- b/src/index.ts
        #- c/index.js
        #- util/package.json
        {"name": "util"}
        #- util/index.js
        #- a/m.ts
        import 'core'   -> b/src/index.ts
        import 'near'   -> c/index.js
        import 'util'
    """)


def test_each_cargo_manifest_names_crates_for_its_own_files(check):
    check("""
        #- Cargo.toml
        [workspace.dependencies]
        shared = { path = "c", package = "c-api" }
        #- a/Cargo.toml
        [dependencies]
        api = { path = "../b", package = "b-api" }
        c-api = "1"
        [dev-dependencies]
        bee = { path = "../b", package = "b-api" }
        #- z/Cargo.toml
        [target.'cfg(unix)'.dependencies]
        api = { path = "../c", package = "c-api" }
        shared.workspace = true
        #- b/Cargo.toml
        package.name = "b-api"
        #- c/Cargo.toml
        package.name = "c-api"
        #- b/src/lib.rs
        #- c/src/lib.rs
        #- a/src/lib.rs
        use api::x;     -> b/src/lib.rs
        use c_api::x;
        #- a/tests/t.rs
        use bee::x;     -> b/src/lib.rs
        #- z/src/lib.rs
        use api::x;     -> c/src/lib.rs
        #- z/src/main.rs
        use shared::x;  -> c/src/lib.rs
    """)


def test_rust_path_attributes_and_paths_without_use(check):
    check("""
        #- src/lib.rs
        #[path = "sys/unix.rs"]
        #[cfg(unix)]
        mod imp;                            -> src/sys/unix.rs
        #- src/tools.rs
        #- src/sys/unix.rs
        fn f() { super::tools::fire() }     -> src/tools.rs
        #- src/shop.rs
        use crate::imp::x;                  -> src/sys/unix.rs
        fn open() { crate::tools::fire() }  -> src/tools.rs
    """)


def test_a_full_name_needs_no_import(check):
    check("""
        #- pot/hot/Kiln.java
        package pot.hot;
        public class Kiln {}
        #- web/Shop.java
        package web;
        class Shop { pot.hot.Kiln one; }    -> pot/hot/Kiln.java
    """)


def test_python_folders_that_manifests_declare(check):
    check("""
        #- a/pyproject.toml
        [tool.setuptools]
        package-dir = {"pkg" = "code"}
        [tool.pytest.ini_options]
        pythonpath = ["app"]
        #- a/code/__init__.py
        #- a/code/x.py
        #- a/app/util.py
        #- a/tests/t.py
        from pkg.x import f     -> a/code/x.py
        from util import f      -> a/app/util.py
        #- b/setup.cfg
        [options]
        package_dir =
            = modules
        #- b/modules/only.py
        #- b/tests/t.py
        import only             -> b/modules/only.py
        import pkg              -> a/code/__init__.py
        import util
    """)


def test_import_maps_platforms_and_files_that_calls_name(check):
    check("""
        #- deno.json
        {"imports": {"lib/": "./src/", "std": "jsr:@std/fs"}}
        #- package.json
        {"jest": {"moduleNameMapper": {"^@/(.*)$": "<rootDir>/src/$1"}}}
        #- src/kiln.ts
        #- src/pot.ts
        #- src/fire.ts
        #- src/job.ts
        #- src/dial.ios.js
        #- src/dial.android.js
        #- src/shop.js
        import "lib/kiln.ts";                              -> src/kiln.ts
        import "@/pot";                                    -> src/pot.ts
        import "std";
        import "./dial";                                   -> src/dial.ios.js src/dial.android.js
        require.resolve("./fire");                         -> src/fire.ts
        new Worker(new URL("./job.ts", import.meta.url));  -> src/job.ts
    """)


def test_rust_includes_and_conditional_paths(check):
    check("""
        #- Cargo.toml
        #- src/unix.rs
        #- src/table.rs
        #- src/pots/kiln.rs
        #- src/lib.rs
        #[cfg_attr(unix, path = "unix.rs")] mod system;  -> src/unix.rs
        include!("table.rs");                            -> src/table.rs
        mod pots { mod kiln; }                           -> src/pots/kiln.rs
    """)


def test_terraform_powershell_and_dart(check):
    check(r"""
        #- net/main.tf
        #- net/outputs.tf
        #- net/README.md
        #- net/vars.tf
        variable "size" {}
        #- vars.tf
        variable "size" {}
        #- data.tf
        data "aws_ami" "base" {}
        #- main.tf
        module "a" { source = "./net" }         -> net/main.tf net/outputs.tf net/vars.tf
        module "b" { source = "acme/net/aws" }
        locals { one = var.size }               -> vars.tf
        locals { two = data.aws_ami.base.id }   -> data.tf
        #- shop/Shop.psm1
        #- shop/lib/Tax.ps1
        #- shop/Shop.psd1
        @{ RootModule = 'Shop.psm1' }           -> shop/Shop.psm1
        #- shop/run.ps1
        . "$PSScriptRoot\lib\Tax.ps1"           -> shop/lib/Tax.ps1
        Import-Module Pester
        #- pkgs/tax/pubspec.yaml
        name: vat
        #- pkgs/tax/lib/src/rate.dart
        #- pkgs/tax/lib/io.dart
        #- app/lib/cart.dart
        #- app/lib/main.dart
        import 'package:vat/src/rate.dart';     -> pkgs/tax/lib/src/rate.dart
        import 'cart.dart';                     -> app/lib/cart.dart
        import 'package:other/io.dart';
        import 'dart:io';
    """)
