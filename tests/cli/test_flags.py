"""Flags come from the table of methods, at no cost in imports."""

import dataclasses
import subprocess
import sys
import typing

import pytest

from whereat.cli import declarations, flags
from whereat.cli.parser import Parser
from whereat.protocol import methods
from whereat.protocol.errors import WhereatError
from whereat.server import validation


@pytest.mark.parametrize("method", methods.TABLE.values())
def test_a_declaration_read_cheaply_is_the_real_one(method):
    real = {each.name: each for each in dataclasses.fields(method.request_type()) if each.metadata}
    cheap = declarations.fields(method)

    assert {name: field.metadata for name, field in cheap.items()} == {n: f.metadata for n, f in real.items()}
    for name, field in real.items():
        assert field.default in (dataclasses.MISSING, cheap[name].default)


@pytest.mark.parametrize("method", methods.TABLE.values())
def test_the_server_accepts_what_each_flag_gives(method):
    request = method.request_type()
    declared = validation.parameters(request)
    required = {name: "x" for name, each in declared.items() if each.default is dataclasses.MISSING}
    flags.add(parser := Parser("whereat", ""), method)

    for action in parser._actions:
        if (parameter := declared.get(action.dest.rstrip("_"))) is None:
            continue
        if typing.get_origin(parameter.annotation) is typing.Literal:
            assert action.choices == typing.get_args(parameter.annotation)
        for value in action.choices or [str(parameter.metadata.get("range", "x")[0])]:
            args = parser.parse_args([action.option_strings[-1], *([] if action.nargs == 0 else [value])])
            parsed = validation.parse(request, required | flags.given(args, method))
            assert getattr(parsed, action.dest) in (True, value, (value,), value.isdigit() and int(value))


def test_flags_that_exclude_each_other_are_refused():
    flags.add(parser := Parser("whereat", ""), methods.GREP)

    with pytest.raises(WhereatError, match="not allowed with"):
        parser.parse_args(["--in", "a", "--everywhere"])


@pytest.mark.parametrize(
    "command", ["def tax_rate -n 5", "search tax --scope code", "grep tax", "deps shop", "status"]
)
def test_a_question_imports_neither_typing_nor_dataclasses(shop, command):
    timed = [sys.executable, "-X", "importtime", "-P", "-m", "whereat", *command.split()]

    done = subprocess.run(timed, cwd=shop.path, env=shop.daemon.env, capture_output=True, text=True)

    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "whereat.cli.flags" in imported and done.returncode < 2
    assert not imported & {"typing", "socket", "dataclasses", "msgspec", "whereat.protocol.requests.base"}
