"""The real HTTP code, against servers that answer and fail as the providers do."""

import pytest

from tests.pool.web import HANG, HANG_UP, PAGES, TRICKLE
from whereat.pool.entries import Source
from whereat.pool.providers import search
from whereat.protocol.errors import WhereatError

ALL = ["brave", "tavily", "exa", "searxng"]


@pytest.mark.parametrize("name", ALL)
def test_each_provider_is_asked_in_its_own_format(web, name):
    found = search("a long question & more " * 40, web.settings(name))
    assert (found.provider, found.sources) == (name, tuple(Source(*page) for page in PAGES))
    assert web.calls == [name]


@pytest.mark.parametrize(
    "reply",
    [
        *((status, {"error": "no"}) for status in (302, 401, 402, 429, 432, 500, 503)),
        *((200, body) for body in (b"", b"<html>", b'{"results": ["\xff"]}', [], {}, {"results": None})),
        (200, {"results": [], "web": {"results": []}}),
        (200, {"results": [{"url": 5}], "web": "none"}),
        HANG_UP,
    ],
    ids=str,
)
def test_the_chain_moves_on_at_any_failure(web, reply):
    web.replies = dict.fromkeys(ALL[:3], reply)
    found = search("question", web.settings(*ALL))
    assert (found.provider, web.calls) == ("searxng", ALL)
    assert [failure.partition(":")[0] for failure in found.failures] == ALL[:3]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (HANG, "no reply in 0.5 s"),
        (TRICKLE, "no reply in 0.5 s"),
        ((403, b"Forbidden"), "JSON is off"),
        ((200, {"results": [], "unresponsive_engines": [["bing", "CAPTCHA"]]}), "engines did not answer"),
    ],
)
def test_the_error_says_why_a_provider_failed(web, reply, reason):
    web.replies["searxng"] = reply
    with pytest.raises(WhereatError, match=reason) as raised:
        search("question", web.settings("searxng", search_seconds=0.5))
    assert raised.value.code == "unavailable"


def test_a_huge_reply_is_given_up(web):
    web.replies["exa"] = (200, b" " * 9_000_000)
    assert search("question", web.settings("exa", "searxng")).failures == ["exa: the reply is too large"]


@pytest.mark.parametrize(
    "setting", [{"exa_api_key": "priv\nate"}, {"exa_api_key": "privé"}, {"exa_url": "127.0.0.1/priv"}]
)
def test_a_malformed_key_or_address_is_not_quoted(web, setting):
    found = search("question", web.settings("exa", "searxng", **setting))
    assert found.failures == ["exa: its address or key is not well formed"]


def test_finding_nothing_is_not_an_outage(web):
    web.pages = []
    with pytest.raises(WhereatError) as raised:
        search("question", web.settings(*ALL))
    assert raised.value.code == "no_results"


def test_the_order_is_a_setting(web):
    assert search("question", web.settings(*ALL, providers=("exa", "brave"))).provider == "exa"


def test_results_are_plain_text_with_web_addresses(web):
    web.pages = [
        ("Bad", "javascript:alert(1)", "text"),
        ("A\x1b\u202e\nB", "https://example.org/a", "<strong>Vec</strong>&lt;T&gt;"),
        ("Again", "https://example.org/a", "text"),
        (None, "https://example.org/b", "Vec<String>"),
    ]
    assert search("question", web.settings("brave")).sources == (
        Source("A B", "https://example.org/a", "Vec<T>"),
        Source("https://example.org/b", "https://example.org/b", "Vec<String>"),
    )


def test_searxng_does_not_take_a_question_for_its_own_syntax(web):
    search("javascript !!value", web.settings("searxng"))
    assert web.seen[0].query["q"] == 'javascript "!!value"'


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (
            (422, {"error": {"code": "INVALID", "detail": "The provided subscription token is invalid."}}),
            'HTTP 422: "The provided subscription token is invalid."',
        ),
        ((401, {"detail": {"error": "Not brave-test"}}), 'HTTP 401, the key was refused: "Not [redacted]"'),
        ((400, [{"error": {"message": "Wrong: br***est.\n\x1b"}}]), 'HTTP 400: "Wrong: [redacted]"'),
        ((500, {"message": "ann@example.com at 127.0.0.1"}), 'HTTP 500: "[redacted] at [redacted]"'),
        ((502, b"<html>brave-test</html>"), "HTTP 502"),
        ((500, {"error": "x" * 100_000}), "HTTP 500"),
    ],
    ids=range(6),
)
def test_a_providers_own_reason_is_shown_scrubbed(web, reply, said):
    web.replies["brave"] = reply
    assert search("question", web.settings("brave", "searxng")).failures == [f"brave: {said}"]
