"""Reads a go.mod: its module's name, what it requires, and which modules it replaces by folders."""

import re
from typing import NamedTuple

_MODULE = re.compile(r'^[ \t]*module[ \t]+"?([^\s"]+)', re.M)
_REQUIRE = re.compile(r"^require[ \t]*(?:\((.*?)^[ \t]*\)|([^\n]*))", re.M | re.S)
_ENTRY = re.compile(r'^[ \t]*"?([^\s"/][^\s"]*)"?[ \t]+(v\S+)(.*)', re.M)
_REPLACED = re.compile(r"^[ \t]*(?:replace[ \t]+)?(\S+)(?:[ \t]+v\S+)?[ \t]+=>[ \t]+(\.\S*)", re.M)


class Required(NamedTuple):
    module: str
    version: str
    is_indirect: bool


class GoMod(NamedTuple):
    module: str  # Empty if the file names none.
    required: list[Required]
    replaced: list[tuple[str, str]]  # A module, and its folder from the file's own.


def read_go_mod(text: str) -> GoMod:
    required = [
        Required(module, version, "indirect" in remark)
        for block, line in _REQUIRE.findall(text)
        for module, version, remark in _ENTRY.findall(block or line)
    ]
    own = _MODULE.search(text)
    return GoMod(own[1] if own else "", required, _REPLACED.findall(text))
