"""Only what is declared as shared crosses the gateway."""

import typing
from typing import NotRequired, TypedDict

import pytest

from whereat.gateway import shared_fields
from whereat.protocol import methods
from whereat.protocol.sharing import LOCAL, SHARED, Local, Shared

SERVED = [method for method in methods.TABLE.values() if method.gateway]


class Inner(TypedDict):
    shown: Shared[int]
    hidden: Local[int]
    unmarked: int
    nested: NotRequired[Shared["Inner | None"]]


class Outer(TypedDict):
    one: Shared[Inner]
    listed: Shared[list[list[Inner]]]
    named: NotRequired[Shared[dict[str, Inner]]]
    counts: Shared[dict[str, int]]
    whole: Local[Inner]


def test_only_shared_fields_pass_at_every_depth():
    inner = {"shown": 1, "hidden": 2, "unmarked": 3, "undeclared": 4}
    answer = {
        "one": inner | {"nested": inner | {"nested": None}},
        "listed": [[inner]],
        "named": {"a": inner},
        "counts": {"a": 1},
        "whole": inner,
        "undeclared": 5,
    }

    assert shared_fields.copy(Outer, answer) == {
        "one": {"shown": 1, "nested": {"shown": 1, "nested": None}},
        "listed": [[{"shown": 1}]],
        "named": {"a": {"shown": 1}},
        "counts": {"a": 1},
    }


def test_a_type_whose_records_cannot_be_told_apart_is_refused():
    class Either(TypedDict):
        value: Shared[Inner | Outer]

    with pytest.raises(TypeError, match="Declare one record"):
        shared_fields.copy(Either, {})


def records(hint, seen):
    if typing.is_typeddict(hint):
        if hint not in seen:
            seen.add(hint)
            for inner in shared_fields.of(hint).values():
                records(inner, seen)
    else:
        for inner in typing.get_args(hint):
            records(inner, seen)
    return seen


@pytest.mark.parametrize("method", SERVED)
def test_each_parameter_and_field_of_a_served_method_is_marked_as_shared_or_local(method):
    request, answer = method.request_type(), method.answer_type()

    unmarked = [
        f"{record.__name__}.{name}"
        for record in (request, *records(answer, set()))
        for name, marks in shared_fields.marks(record).items()
        if not {SHARED, LOCAL} & set(marks)
    ]

    assert unmarked == []


@pytest.mark.parametrize("method", SERVED)
def test_no_parameter_that_chooses_a_root_is_shared(method):
    assert not shared_fields.of(method.request_type()).keys() & {"root", "in_", "everywhere"}
