import time

import pytest

from whereat.protocol.errors import WhereatError
from whereat.search.cutoffs import knee
from whereat.search.selection import moment


@pytest.mark.parametrize(
    ("scores", "kept"),
    [
        ([1, 0.99, 0.98, 0.97, 0.96, 0.1], 5),
        ([1, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1], 10),
        ([1, 0.3, 0.28, 0.25], 1),
        ([1, 0.95], 2),
        ([0.5, 0.5, 0.5], 3),
        ([1], 1),
        ([], 0),
    ],
)
def test_a_knee_is_a_real_drop(scores, kept):
    assert knee(scores) == kept


def test_since_is_seconds_a_date_or_an_age():
    assert moment(86400) == moment("86400") == moment("1970-01-02T00:00:00Z") == 86400
    assert time.time() - moment("2 days ago") == pytest.approx(2 * 86400, abs=600)
    assert moment("1mo") < moment("1w") < moment("1m")


@pytest.mark.parametrize("since", ["soon", "nan", "2025-13-40", "", float("inf")])
def test_since_refuses_what_is_no_time(since):
    with pytest.raises(WhereatError, match="not a time"):
        moment(since)
