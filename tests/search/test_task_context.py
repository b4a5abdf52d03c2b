import textwrap

import pytest

from whereat.search.statements import Run, fitting

FILLER = "".join(
    f"    step_{number} = advance(\n        state,\n        {number},\n    )\n" for number in range(60)
)
FILES = {
    "shop/refunds.py": '''
        def issue_refund(order):
            """Give the money for an order back.

            The amount goes to the card that paid.
            It may take some days.
            Nothing is sent by mail.
            """
            return order.amount
    ''',
    "shop/desk.py": """
        from shop.refunds import issue_refund

        def complain(order):
            note = "sorry"
            return issue_refund(order)
    """,
    "shop/flags.py": """
        def parse(parser):
            parser.add_argument("--dry-run")

        def pack_crate(crate):
            raise ValueError("the crate %s is too heavy for one pallet" % crate)
    """,
    "shop/machine.py": f"def turn(state):\n{FILLER}",
    "tests/test_refunds.py": """
        from shop.refunds import issue_refund

        def test_all_of_it(order):
            assert issue_refund(order)
    """,
    "docs/refunds.md": "# Refunds\n\nA refund gives the money for an order back.\n",
}
CHATTER = "We looked at this for a long while on Monday and nobody here could say what went wrong. " * 3


@pytest.fixture
def context(repo):
    repo.write({path: textwrap.dedent(text).lstrip("\n") for path, text in FILES.items()})
    return lambda task, **options: repo.call("context", task=task, **options)


def reasons(answer):
    return {(entry["path"], entry["line"]): entry["why"] for entry in answer["map"]}


def shown(answer, section):
    return [
        (each["path"], each["line"], each["end_line"])
        for each in answer["results"]
        if each["section"] == section
    ]


def test_a_named_symbol_leads_with_its_docs_trimmed_and_the_lines_that_call_it(context):
    answer = context("make issue_refund keep a fee")

    assert next(iter(reasons(answer).items())) == (("shop/refunds.py", 1), "named in the task")
    assert shown(answer, "definitions")[:2] == [("shop/refunds.py", 1, 2), ("shop/refunds.py", 8, 8)]
    assert ("tests/test_refunds.py", 4, 4) in shown(answer, "tests")
    assert "    return issue_refund(order)" in "\n".join(each["text"] for each in answer["results"])
    assert answer["tokens"] < 400
    assert not answer["truncated"]


@pytest.mark.parametrize(
    ("task", "place", "why"),
    [
        ('Giving money back for an order ignores "--dry-run"', ("shop/flags.py", 2), "has `--dry-run`"),
        ("money back for an order when we pack crate and all", ("shop/flags.py", 4), "spelled by the task"),
        (
            f'No money back for an order\n\n{CHATTER}\n  File "/srv/shop/desk.py", line 5, in complain\n',
            ("shop/desk.py", 5),
            "stack frame",
        ),
        (
            f"No money back for an order\n\n{CHATTER}\nValueError: the crate 7 is too heavy for one pallet\n",
            ("shop/flags.py", 5),
            "makes the message",
        ),
    ],
)
def test_what_the_task_points_at_is_on_the_map_even_in_a_small_budget(context, task, place, why):
    assert reasons(context(task, max_tokens=200))[place] == why


def test_a_task_with_no_answer_gets_one_body_at_most_and_no_callers(context):
    answer = context("state of the weather in Lisbon tomorrow, wind and rain")

    assert answer["confidence"] == "none"
    assert len({(each["path"], *each["span"]) for each in answer["results"]}) <= 1
    assert not shown(answer, "callers") + shown(answer, "tests")


@pytest.mark.parametrize("max_tokens", [300, 700, 2000])
def test_a_long_body_is_cut_between_statements(context, max_tokens):
    body = context("speed up `turn`", max_tokens=max_tokens)["results"][0]

    assert body["text"].startswith("def turn")
    assert body["text"].endswith("\n    )")
    assert body["end_line"] < body["span"][1]


SCRIPT = """\
function load(url) {
  const reply = fetch(url)
    .then((each) => each.json())
    .catch(ignore);
  watch(reply, () => {
    log("a ) in a string"); // and ( in a comment
    count += 1;
  });
}""".splitlines()


def test_a_chain_is_one_statement_and_a_callback_has_its_own():
    cuts = {run for tokens in range(80) for run in fitting(SCRIPT, Run(1, 9), 1, 1, tokens)}
    assert {run.last for run in cuts} == {1, 4, 5, 6, 7, 8, 9}


def test_the_header_and_the_focus_are_kept_where_all_between_is_cut():
    assert fitting(SCRIPT, Run(1, 9), 1, 7, 14) == [Run(1, 1), Run(7, 7)]
