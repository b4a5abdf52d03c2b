from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whereat.analysis.analyze import analyze
from whereat.analysis.cards import cards
from whereat.analysis.detection import PROSE_LANGUAGES


def outline(text, language):
    symbols = analyze(dedent(text).removeprefix("\n"), language).structure.symbols
    assert {symbol.kind for symbol in symbols} <= {"heading"}
    return [(s.container, s.name, s.line, s.first_line, s.last_line) for s in symbols]


def test_markdown_with_front_matter_and_fences():
    text = """
        ---
        title: "Guide"
        tags: [a]
        ---
        # Install C# ##
        ```sh
        # not a heading
        ```

        From source
        -----------
        # Use {#use}
    """
    assert outline(text, "markdown") == [
        ("", "Guide", 2, 1, 12),
        ("Guide", "Install C#", 5, 5, 11),
        ("Guide.Install C#", "From source", 10, 10, 11),
        ("Guide", "Use", 12, 12, 12),
    ]


@pytest.mark.parametrize("language", ["rst", "text"])
def test_underlines_take_their_levels_in_order_of_appearance(language):
    text = """
        =====
        Title
        =====

        One
        ===
        Inner
        ~~~~~
        ====  ====
        a     table
        ====  ====

        Two
        ===
    """
    assert outline(text, language) == [
        ("", "Title", 2, 1, 14),
        ("Title", "One", 5, 5, 12),
        ("Title.One", "Inner", 7, 7, 12),
        ("Title", "Two", 13, 13, 14),
    ]


def test_asciidoc():
    text = "= Book\n\n== Start\n----\n== in a listing\n----\n"
    assert outline(text, "asciidoc") == [("", "Book", 1, 1, 6), ("Book", "Start", 3, 3, 6)]


def test_html():
    text = """
        <title>Site</title><script>"<h1>no</h1>"</script>
        <!-- <h2>no</h2> -->
        <H2 id="a">Fish &amp;
          <b>chips</b></H2>
        <h2>{{ placeholder }}</h2>
    """
    assert outline(text, "html") == [("", "Site", 1, 1, 5), ("Site", "Fish & chips", 3, 3, 5)]


def test_mail_is_known_by_its_headers_and_cut_by_message():
    text = """
        From a@example.org Mon Jan  1 00:00:00 2024
        Subject: =?utf-8?q?Caf=C3=A9?=
         on Monday

        Subject: quoted in the body

        From b@example.org Mon Jan  1 00:00:00 2024
        Subject: Invoice
    """
    assert outline(text, "") == [("", "Café on Monday", 2, 1, 6), ("", "Invoice", 8, 7, 8)]


def test_a_chat_log_is_cut_by_day():
    text = "--- 2024-05-01 ---\n<a> hi\n--- Day changed Thu May 02 2024\n<b> bye\n"
    assert [row[1:3] for row in outline(text, "text")] == [
        ("2024-05-01", 1),
        ("Day changed Thu May 02 2024", 3),
    ]


PIECES = [
    "\n",
    "\n\n",
    "# ",
    "=",
    "====",
    "---",
    "```",
    "<h1>",
    "</h1>",
    "<!--",
    "<script>",
    "title: ",
    "From ",
]
PIECES += ["Subject: ", "=?utf-8?b?", "?=", "word ", "密码", " ", "\x0c", "2024-05-01", "long " * 200]


@settings(derandomize=True, max_examples=600, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)), st.sampled_from(sorted(PROSE_LANGUAGES)))
def test_any_text_is_covered_by_chunks_and_has_its_headings_in_place(pieces, language):
    text = "".join(pieces)
    analysis = analyze(text, language)
    lines = text.removesuffix("\n").split("\n") if text else []
    covered = [line for chunk in analysis.chunks for line in range(chunk.line, chunk.end_line + 1)]
    assert covered == list(range(1, len(lines) + 1))
    for symbol in analysis.structure.symbols:
        assert symbol.name.encode()
        assert 1 <= symbol.first_line <= symbol.line <= symbol.last_line <= len(lines)
        assert 1 <= symbol.column <= len(lines[symbol.line - 1]) + 1
    assert len(cards(text, language, analysis.structure.symbols, analysis.chunks)) == len(analysis.chunks)
