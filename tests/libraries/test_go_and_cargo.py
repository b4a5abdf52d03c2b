"""Go's modules and Rust's crates, in folders that are laid out as their tools do."""

import pytest

from tests.harness import Daemon, Repo
from tests.libraries.installing import landing, place
from whereat.protocol.errors import WhereatError

CRATES = "cargo/registry/src/index.crates.io-1949cf8c6b5b557f"
CACHES = f"""
    #- goroot/VERSION
    go1.22.1
    #- goroot/src/fmt/print.go
    package fmt
    func Println(a ...any) {{}}
    #- go/pkg/mod/example.com/!pottery/kiln@v1.1.0/oven.go
    package kiln
    func Light() {{}}
    #- go/pkg/mod/example.com/!pottery/kiln@v1.2.0/light.go
    package kiln
    func Light() *Oven {{ return &Oven{{}} }}
    #- go/pkg/mod/example.com/!pottery/kiln@v1.2.0/oven.go
    package kiln
    import "example.com/clay/pots"
    type Oven struct{{}}
    func (o *Oven) Fire() pots.Pot {{ return pots.Pot{{}} }}
    #- go/pkg/mod/example.com/fork@v0.4.0/pots/pot.go
    package pots
    type Pot struct{{}}
    func (p Pot) Glaze() {{}}
    #- {CRATES}/gas-kiln-1.2.0/Cargo.toml
    [package]
    name = "gas-kiln"
    #- {CRATES}/gas-kiln-1.2.0/src/lib.rs
    mod firing;
    mod oven;
    pub use crate::oven::Oven;
    pub fn light() -> Oven {{ Oven }}
    #- {CRATES}/gas-kiln-1.2.0/src/oven/mod.rs
    pub struct Oven;
    #- {CRATES}/gas-kiln-1.2.0/src/firing.rs
    use super::oven::Oven;
    impl Oven {{
        pub fn fire(&self) -> clay::Pot {{ clay::Pot }}
    }}
    #- {CRATES}/clay-0.3.0/src/lib.rs
    pub struct Pot;
    impl Pot {{ pub fn glaze(&self) {{}} }}
    #- {CRATES}/clay-0.2.0/src/lib.rs
    pub struct Pot;
"""
GO = """
    #- .gitignore
    vendor
    #- go.mod
    module example.com/studio
    require (
        example.com/Pottery/kiln v1.2.0
        example.com/clay v0.3.0 // indirect
        example.com/easel v1.0.0
    )
    replace example.com/clay => example.com/fork v0.4.0
    #- main.go
    package main
    import (
        "fmt"
        "example.com/Pottery/kiln"
        "example.com/easel"
    )
    func main() {
        kiln.Light().Fire().Glaze()
        fmt.Println(easel.Paint())
    }
"""
REGISTRY = 'source = "registry+https://github.com/rust-lang/crates.io-index"'
RUST = f"""
    #- Cargo.toml
    [package]
    name = "studio"
    [dependencies]
    kiln = {{ package = "gas-kiln", version = "1" }}
    clay = "0.2"
    easel = "1"
    #- Cargo.lock
    [[package]]
    name = "clay"
    version = "0.2.0"
    {REGISTRY}
    [[package]]
    name = "clay"
    version = "0.3.0"
    {REGISTRY}
    [[package]]
    name = "easel"
    version = "1.0.0"
    {REGISTRY}
    [[package]]
    name = "gas-kiln"
    version = "1.2.0"
    {REGISTRY}
    dependencies = ["clay 0.3.0"]
    [[package]]
    name = "studio"
    version = "0.1.0"
    dependencies = ["clay 0.2.0", "easel", "gas-kiln"]
    #- src/main.rs
    use easel::paint;
    use kiln::Oven;
    fn main(spare: Oven, old: clay::Pot) {{
        kiln::light().fire().glaze();
        paint();
    }}
"""


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    folder = tmp_path_factory.mktemp("caches").resolve()
    variables = {"GOROOT": "goroot", "GOMODCACHE": "go/pkg/mod", "CARGO_HOME": "cargo"}
    with Daemon(folder / "home", **{name: str(folder / path) for name, path in variables.items()}) as daemon:
        Repo(folder, daemon).write(CACHES)
        yield Repo(folder / "repo", daemon).init().write(GO).commit(RUST)


@pytest.mark.parametrize(
    ("path", "marked", "expected"),
    [
        ("main.go", ".^Light", "example.com/Pottery/kiln v1.2.0 light.go:2"),
        ("main.go", ".^Fire", "example.com/Pottery/kiln v1.2.0 oven.go:4"),
        ("main.go", ".^Glaze", "example.com/clay v0.4.0 pots/pot.go:3"),
        ("main.go", ".^Println", "go 1.22.1 fmt/print.go:2"),
        ("src/main.rs", "spare: ^Oven", "gas-kiln 1.2.0 src/oven/mod.rs:1"),
        ("src/main.rs", "clay::^Pot", "clay 0.2.0 src/lib.rs:1"),
        ("src/main.rs", "::^light", "gas-kiln 1.2.0 src/lib.rs:4"),
        ("src/main.rs", ".^fire", "gas-kiln 1.2.0 src/firing.rs:3"),
        ("src/main.rs", ".^glaze", "clay 0.3.0 src/lib.rs:2"),
    ],
)
def test_definition_lands_in_the_required_version(both, path, marked, expected):
    assert landing(both, path, marked) == [expected]


@pytest.mark.parametrize(
    ("path", "marked", "onward", "expected"),
    [
        ("main.go", ".^Light", "*^Oven", "example.com/Pottery/kiln v1.2.0 oven.go:3"),
        ("src/main.rs", ".^fire", "-> clay::^Pot", "clay 0.3.0 src/lib.rs:1"),
    ],
)
def test_definition_goes_on_from_there(both, path, marked, onward, expected):
    [hit] = both.hits("definition", **place(both, path, marked), libraries=True)
    assert landing(both, f"{hit['root']}/{hit['path']}", onward) == [expected]


def test_what_was_not_fetched_is_named(both):
    places = place(both, "main.go", ".^Paint"), place(both, "src/main.rs", "^paint()")
    answers = (both.call("definition", **each, libraries=True) for each in places)
    assert [each["not_installed"] for each in answers] == ["example.com/easel", "easel"]


def test_a_name_of_several_libraries_asks_which(both):
    with pytest.raises(WhereatError) as refusal:
        both.call("files", library="clay")
    assert refusal.value.hint == "Name one: cargo:clay@0.2.0, go:example.com/clay@v0.4.0."
    assert both.paths("symbols", query="Glaze", library="go:example.com/clay@v0.4.0") == ["pots/pot.go"]


def test_vendor_comes_before_the_cache(both, new_repo):
    repo = new_repo(GO, both.daemon).write("""
        #- vendor/modules.txt
        # example.com/Pottery/kiln v1.2.0
        #- vendor/example.com/Pottery/kiln/all.go
        package kiln
        func Light() {}
    """)
    assert landing(repo, "main.go", ".^Light") == ["example.com/Pottery/kiln v1.2.0 all.go:2"]


@pytest.mark.parametrize(
    ("trace", "expected"),
    [
        (
            "panic: hot\nexample.com/Pottery/kiln.(*Oven).Fire()\n"
            "\t/go/pkg/mod/example.com/!pottery/kiln@v1.2.0/oven.go:4 +0x1d",
            ("oven.go", 4),
        ),
        (
            f"thread 'main' panicked at /ci/.{CRATES}/gas-kiln-1.2.0/src/firing.rs:3:9:\ntoo hot",
            ("src/firing.rs", 3),
        ),
    ],
)
def test_frames(both, trace, expected):
    hit = both.hits("search", query=trace, libraries=True)[0]
    assert (hit["path"], hit["focus"]) == expected
