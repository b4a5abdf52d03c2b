"""Compares the symbols of real code with those of universal-ctags, and times the analysis.

    python -m tests.benchmarks.languages go=~/src/gin c=~/src/libuv [--show 20]

Where ctags has no parser, the other side is one of ast-grep's grammars (Dart, Nix, Solidity), the package
graphql-core, which must be installed for it, or a scan for keywords (Scala, Swift, Terraform, Zig).
"""

import argparse
import contextlib
import gc
import json
import random
import re
import shutil
import subprocess
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from ast_grep_py import SgRoot

from whereat.analysis.analyze import why_text_only
from whereat.analysis.detection import language_of
from whereat.analysis.masks import dialect
from whereat.analysis.syntax import structure

# Each language's parser in ctags, and those of its kinds that are definitions.
C_KINDS = "enum enumerator function macro member prototype struct typedef union variable externvar"
TYPESCRIPT_KINDS = "class enum enumerator function generator interface method namespace property alias"
CTAGS = {
    "bash": ("Sh", "function"),
    "c": ("C", C_KINDS),
    "cpp": ("C++", f"{C_KINDS} class namespace"),
    "csharp": ("C#", "class enum enumerator event field interface method property struct typedef"),
    "clojure": ("Clojure", "function"),
    "elisp": (
        "EmacsLisp",
        "alias const custom derivedMode face function group macro minorMode subst variable",
    ),
    "erlang": ("Erlang", "function macro module record type"),
    "fortran": (
        "Fortran",
        "component enumerator function interface method module program subroutine type variable",
    ),
    "groovy": ("Java", "class enum interface method"),
    "julia": ("Julia", "constant field function macro module struct type"),
    "matlab": ("MatLab", "class function"),
    "objc": (
        "ObjectiveC",
        "class enum field function implementation interface macro method property protocol struct typedef",
    ),
    "ocaml": ("OCaml", "Constructor Exception RecordField class function method module type val var"),
    "perl": ("Perl", "constant package subroutine"),
    "powershell": ("PowerShell", "function"),
    "protobuf": ("Protobuf", "enum enumerator field message oneof rpc service"),
    "r": ("R", "dataframe function globalVar list vector"),
    "sql": ("SQL", "domain field function index package procedure table trigger view"),
    "tcl": ("Tcl", "namespace procedure"),
    "elixir": ("Elixir", "callback delegate function guard macro module protocol type"),
    "go": ("Go", "const func interface member methodSpec struct talias type var"),
    "haskell": ("Haskell", "constructor function type"),
    "java": ("Java", "annotation class enum enumConstant field interface method"),
    "javascript": ("JavaScript", "class function generator getter method setter"),
    "kotlin": ("Kotlin", "class interface method object typealias"),
    "lua": ("Lua", "function"),
    "php": ("PHP", "class define function interface trait"),
    "python": ("Python", "class function member variable"),
    "ruby": ("Ruby", "accessor alias class constant method module singletonMethod"),
    "rust": ("Rust", "enum enumerator field function interface macro method struct typedef variable"),
    "tsx": ("TypeScript", TYPESCRIPT_KINDS),
    "typescript": ("TypeScript", TYPESCRIPT_KINDS),
}
KEYWORDS = {
    "scala": r"(?:class|trait|object|def|type) +(\w+)",
    "swift": r"(?:class|struct|enum|protocol|actor|func|typealias) +(?!func|var|let)(\w+)",
    "terraform": r'(?:variable|output|module|(?:resource|data) "\w+") "([\w-]+)"',
    "zig": r"(?:fn|const(?= \w+ = (?:\w+ )?(?:struct|enum|union)\b)) +(\w+)",
}
# In ast-grep's grammars, the field that holds a definition's name, and the nodes that are definitions.
NODES = {
    "dart": (
        "name",
        "class_declaration mixin_declaration enum_declaration extension_declaration enum_constant "
        "function_signature getter_signature setter_signature initialized_identifier"
        " static_final_declaration",
    ),
    "nix": ("attrpath", "binding"),
    "solidity": (
        "name",
        "contract_declaration interface_declaration library_declaration struct_declaration enum_declaration "
        "function_definition modifier_definition event_definition error_declaration struct_member "
        "state_variable_declaration",
    ),
}
ANONYMOUS = re.compile(r"__anon|anon(?:Func|List|Vec|DataFrame)|Anonymous|anonymous|<lambda>")
# Where ctags is wrong by the hundred, a tag counts only if its line has this. It takes `TEST(a, b)` for a
# function named `TEST`, a lambda's parameter for a method, an object literal for a class, and a variable
# in the block of an R call for a global.
NOT_A_MACRO = r"^(?!\s*[A-Z][A-Z0-9_]+\()"
EVIDENCE = {
    **{(language, kind): NOT_A_MACRO for language in ("c", "cpp") for kind in ("function", "prototype")},
    **{("r", kind): r"^\S" for kind in ("dataframe", "globalVar", "list", "vector")},
    ("kotlin", "method"): r"\bfun\b",
    ("javascript", "class"): r"\b(class|function) \w",
}


class Tag(NamedTuple):
    path: Path
    line: int
    name: str
    kind: str


def from_ctags(language, texts):
    parser, kinds = CTAGS[language]
    command = [shutil.which("ctags-universal") or "ctags", "--options=NONE", f"--language-force={parser}"]
    command += ["--kinds-C=+px", "--kinds-C++=+px", "--output-format=json", "--fields=NFnK", "-L", "-"]
    listed = "\n".join(map(str, texts))
    output = subprocess.run(command, input=listed, capture_output=True, text=True, check=True).stdout
    rows = (json.loads(line) for line in output.splitlines())
    tags = (Tag(Path(row["path"]), row["line"], row["name"], row["kind"]) for row in rows)
    lines = {path: text.split("\n") for path, text in texts.items()}
    return [
        tag
        for tag in tags
        if tag.kind in kinds.split()
        and not ANONYMOUS.match(tag.name)
        and re.search(EVIDENCE.get((language, tag.kind), ""), lines[tag.path][tag.line - 1])
    ]


def from_grammar(language, texts):
    field, kinds = NODES[language]
    return [
        Tag(path, name.range().start.line + 1, name.text(), kind)
        for path, text in texts.items()
        for root in [SgRoot(text, language).root()]
        for kind in kinds.split()
        for node in root.find_all(kind=kind)
        if (name := node.field(field))
    ]


def from_graphql(language, texts):
    import graphql

    tags = []

    class Definitions(graphql.Visitor):
        def enter(self, node, key, parent, steps, ancestors):
            is_argument = "arguments" in steps
            if node.kind.endswith("_definition") and getattr(node, "name", None) and not is_argument:
                tags.append(Tag(path, node.name.loc.start_token.line, node.name.value, node.kind))

    for path in texts:
        with contextlib.suppress(graphql.GraphQLSyntaxError):
            graphql.visit(graphql.parse(texts[path]), Definitions())
    return tags


def from_keywords(language, texts):
    pattern = re.compile(r"\s*(?:@?[a-z]\w*(?:[(\[]\w+[)\]])? +)*?" + KEYWORDS[language])
    return [
        Tag(path, number, found[1], "keyword")
        for path, text in texts.items()
        for number, line in enumerate(text.split("\n"), 1)
        if (found := pattern.match(line))
    ]


def bare(name):
    """The tools differ in how much of `a.b:c` they call the name, and in how they write operators."""
    name = name.partition(":")[0] if re.fullmatch(r"(\w+:)+", name) else name  # A selector.
    name = re.sub(r"(?<=\w)\{.*", "", name.replace(" ", "").strip("`\"'"))
    return re.split(r"[.:](?=\w)", name.removeprefix("operator"))[-1].rstrip("=!?")


def read(folder, language):
    # By its name, a `.h` file is C and a `.m` file Objective-C.
    names = {"cpp": ("c", "cpp"), "objc": ("c", "objc"), "matlab": ("objc",)}.get(language, (language,))
    paths = (path for path in sorted(folder.rglob("*")) if language_of(path.name) in names and path.is_file())
    texts = {path: path.read_text("utf-8-sig", "replace") for path in paths}
    if language in ("objc", "matlab"):
        texts = {
            path: text for path, text in texts.items() if dialect(text, language_of(path.name)) == language
        }
    return {path: text for path, text in texts.items() if not why_text_only(text, language)}


def compare(language, folder, show):
    texts = read(folder, language)
    started = time.process_time()
    structure("", language)
    compiled = time.process_time()
    symbols = {path: structure(text, language).symbols for path, text in texts.items()}
    speed = sum(map(len, texts.values())) / 1e6 / (time.process_time() - compiled)

    ours = defaultdict(list)
    for path, found in symbols.items():
        for symbol in found:
            ours[path, bare(symbol.name)].append(symbol)
    judges = {"graphql": from_graphql} | dict.fromkeys(CTAGS, from_ctags) | dict.fromkeys(NODES, from_grammar)
    theirs = judges.get(language, from_keywords)(language, texts)
    missed, shared = [], set()
    for tag in theirs:
        same = [s for s in ours[tag.path, bare(tag.name)] if s.first_line <= tag.line <= s.last_line]
        shared.update((tag.path, symbol) for symbol in same)
        if not same:
            missed.append(tag)
    extra = [
        Tag(path, symbol.line, symbol.name, symbol.kind)
        for path, found in symbols.items()
        for symbol in found
        if (path, symbol) not in shared
    ]
    print(
        f"| {language} | {folder.name} | {len(texts):,} | {len(theirs):,} "
        f"| {1 - len(missed) / len(theirs):.1%} | {len(extra):,} | {speed:.1f} "
        f"| {(compiled - started) * 1000:.0f} |"
    )
    for title, tags in (("missed", missed), ("only ours", extra)) if show else ():
        print(f"  {title}: {dict(Counter(tag.kind for tag in tags))}")
        for tag in sorted(random.Random(0).sample(tags, min(show, len(tags)))):
            line = texts[tag.path].split("\n")[tag.line - 1].strip()
            print(f"    {tag.path.relative_to(folder)}:{tag.line} {tag.kind} {tag.name}: {line[:90]}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", nargs="+", metavar="LANGUAGE=FOLDER")
    parser.add_argument("--show", type=int, default=0, metavar="N", help="print N differences of each sort")
    arguments = parser.parse_args()
    gc.set_threshold(100_000)  # As in the daemon's workers.
    print("| Language | Code | Files | Their definitions | Found | Only ours | MB/s | Compile, ms |")
    print("| --- | --- |" + " ---: |" * 6)
    for corpus in arguments.corpora:
        language, _, folder = corpus.partition("=")
        compare(language, Path(folder).expanduser(), arguments.show)


if __name__ == "__main__":
    main()
