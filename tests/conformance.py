"""Holds a real answer to the type that the table of methods declares for it."""

import functools

import msgspec

from whereat.protocol import methods


@functools.cache
def _answer_type(method):
    return methods.TABLE[method].answer_type()


def assert_conforms(method, answer):
    # msgspec refuses a missing field or a wrong value, and drops a field that is not declared.
    declared = msgspec.convert(answer, _answer_type(method))
    if declared != answer:
        raise AssertionError(f"`{method}` has undeclared fields: {sorted(set(_extra(answer, declared)))}")


def _extra(given, declared, where=""):
    if isinstance(given, dict):
        for name, value in given.items():
            yield from (
                _extra(value, declared[name], f"{where}.{name}") if name in declared else [f"{where}.{name}"]
            )
    elif isinstance(given, list):
        for item, kept in zip(given, declared, strict=True):
            yield from _extra(item, kept, f"{where}[]")
