"""The aliases that the configuration of a bundler, a framework or a test runner gives to folders.

Such a file is a program, and is not run. An alias is recognised by its form: inside an `alias` table, a key
whose value has strings in it, which together are taken for a path from the file's folder.
"""

import re
from collections.abc import Callable, Iterator

from whereat.graph.imports.tree import Tree, folder_of, join

_TOOLS = (
    "vite",
    "vitest",
    "webpack",
    "rspack",
    "rollup",
    "svelte",
    "astro",
    "next",
    "nuxt",
    "vue",
    "craco",
    "babel",
    "jest",
)
_NAMES = (
    *(f"{tool}.config.{ending}" for tool in _TOOLS for ending in ("js", "ts", "mjs", "mts", "cjs")),
    *(".babelrc", "jest.config.json", "package.json"),
)
# What frameworks declare in generated files, which are not committed.
_NUXT_SOURCES = ("", "app", "src")
_BUILT_IN: dict[str, dict[str, tuple[str, ...]]] = {
    "nuxt": {"~": _NUXT_SOURCES, "@": _NUXT_SOURCES, "~~": ("",), "@@": ("",), "#shared": ("shared",)},
    "vue": {"@": ("src",)},
}
_TABLE = re.compile(r"""\b(?:alias|moduleNameMapper)['"]?\s*[:=(]\s*(?:\{\s*entries\s*:\s*)?[{\[]""")
_STRING = r"""'[^'\n]*'|"[^"\n]*"|`[^`\n]*`"""
_TOKEN = re.compile(rf"{_STRING}|//.*|/\*[\s\S]*?\*/|[\w$]+|[][(){{}},:]")
_PLACEHOLDERS = re.compile(r"<rootDir>|\$\{[^}]*\}|/?\$1$")
_PATTERN_MARKS = re.compile(r"^\^|/?\(\.[*+]\)\$?$|(?<=.)\$$|/\*?$")

Aliases = dict[str, tuple[str, ...]]


def aliases_by_folder(tree: Tree, read: Callable[[str], str]) -> dict[str, Aliases]:
    found: dict[str, Aliases] = {}
    for name in _NAMES:
        for path in tree.files_ending(name):
            folder = folder_of(path)
            written = {key: (target,) for key, target in _declared(read(path))}
            for key, targets in (_BUILT_IN.get(name.partition(".")[0], {}) | written).items():
                found.setdefault(folder, {}).setdefault(key, tuple(join(folder, each) for each in targets))
    return found


def _declared(text: str) -> Iterator[tuple[str, str]]:
    for start in _TABLE.finditer(text):
        entries = dict[str, list[str]]()
        for key, strings in _entries(text, start.end()):
            entries[key] = strings
            if key == "replacement" and (find := entries.pop("find", None)):
                key = find[0]
            if strings and key not in ("find", "replacement"):
                parts = (_PLACEHOLDERS.sub("", each).strip("/*") for each in strings)
                yield _PATTERN_MARKS.sub("", key), "/".join(filter(None, parts))


def _entries(text: str, start: int) -> Iterator[tuple[str, list[str]]]:
    """Each key of the table that opens before `start`, or of those inside it, with its value's strings."""
    depth, key_depth, previous = 1, 0, ""
    key, strings = "", list[str]()
    for token in (match[0] for match in _TOKEN.finditer(text, start)):
        if token.startswith(("//", "/*")):
            continue
        depth += (token in "[({") - (token in "])}")
        if key and (depth < key_depth or (token == "," and depth == key_depth)):
            yield key, strings
            key = ""
        elif key and token[0] in "'\"`":
            strings.append(token[1:-1])
        elif token == ":" and not key:
            key, key_depth, strings = previous.strip("'\"`"), depth, []
        if not depth:
            return
        previous = token
