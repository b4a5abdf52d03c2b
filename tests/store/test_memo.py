"""Derived values live as long as they were declared to, and cannot be changed once they are shared."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pytest

from tests.search.views import view_of
from whereat.store.memo import Memo
from whereat.store.view import View


class Pair(NamedTuple):
    numbers: np.ndarray
    names: dict


@dataclass
class Holder:
    pair: Pair


@pytest.mark.parametrize(
    "keep",
    [
        lambda view, make: view.derived(0, make),
        lambda view, make: view.paths.cached(make),
        lambda view, make: view.cached(make),
        lambda view, make: view.cached_while(1, make),
        lambda view, make: view.carried(make),
    ],
)
def test_a_value_is_made_once_and_frozen_in_all_its_parts(keep):
    view, own = view_of({"a.py": "a = 1\n"}), np.zeros(2)

    def make(*_):
        return Holder(Pair(own, {"a": [1]}))

    value = keep(view, make)
    assert keep(view, make) is value
    assert value.pair.names == {"a": (1,)}
    with pytest.raises(ValueError, match="read-only"):
        value.pair.numbers[0] = 1
    with pytest.raises(TypeError):
        value.pair.names["b"] = [2]
    assert own.flags.writeable


def test_a_view_gives_out_nothing_that_can_be_written():
    view = view_of({"a.py": "import os\na = 1\n"})
    arrays = [view.present, view.table, view.chunk_counts, *view.chunks, view.layers[0].analyses]
    assert not any(array.flags.writeable for array in arrays)
    assert {type(each) for each in (view.lines(0), view.symbols(0), view.imports(0), view.paths.names)} == {
        tuple
    }


def test_a_stamped_value_is_replaced_when_its_stamp_changes():
    view, numbers = view_of({"a.py": ""}), iter(range(9))

    def make(view):
        return next(numbers)

    assert [view.cached_while(stamp, make) for stamp in "aabba"] == [0, 0, 1, 1, 2]


def test_an_overlay_starts_from_what_saved_views_carry_and_leaves_them_nothing():
    first, private = view_of({"a.py": ""}), Memo()

    def history(view, earlier, name):
        return (*(earlier or ()), name)

    def next_view(name, **options):
        return View(first.about, first.paths, first.layers, **options).carried(history, name=name)

    assert next_view("saved") == ("saved",)
    assert next_view("typed", private=private) == ("saved", "typed")
    assert next_view("typed on", private=private) == ("saved", "typed", "typed on")
    assert next_view("saved again") == ("saved", "saved again")
