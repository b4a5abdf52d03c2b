"""Code and Markdown become HTML in which the text stays as it was, and nothing runs."""

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from whereat.gateway.http import markdown
from whereat.gateway.http.highlighting import highlighted
from whereat.gateway.http.place import Place

PIECES = [
    *"<>&\"'`#\\\t\n\n \f\ufeff\u2028🍵(",
    "<?php",
    "/*",
    '"""',
    "def ",
    "os.path",
    "größe",
    "@a",
    "&lt;",
]


def parsed(html):
    return BeautifulSoup(f"<pre>|{html}</pre>", "html.parser").pre


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(PIECES)).map("".join),
    st.sampled_from(["a.py", "a.go", "a.php", "a.html", "a.sh-session", "a"]),
)
def test_each_line_keeps_its_text_and_each_link_names_its_column(text, name):
    lines = highlighted(text, name, linked=True)

    assert [parsed(line.html).text[1:] for line in lines] == text.split("\n")
    for (number, html), plain in zip(lines, text.split("\n"), strict=True):
        assert {tag.name for tag in parsed(html).find_all()} <= {"span", "a"}
        for link in parsed(html).find_all("a"):
            assert plain[int(link["href"].removeprefix(f"#L{number}C")) - 1 :].startswith(link.text)


def test_marks_may_overlap_and_cross_tokens():
    [line] = highlighted("a<b = '🍵 tea'", "a.py", first=7, marks={7: [(10, 13), (1, 4), (2, 3)]})

    assert [mark.text for mark in parsed(line.html).find_all("mark")] == ["a", "<", "b", "tea"]


@pytest.mark.parametrize(
    ("written", "address"),
    [
        ("a%20b.py", "/file?repository=r&path=docs/a+b.py"),
        ("../../../src/", "/file?repository=r&path=src"),
        ("/a.py#L3-L5", "/file?repository=r&path=a.py&line=3#L3-L5"),
        ("a.md?plain=1#Set-Up", "/file?repository=r&path=docs/a.md#md-set-up"),
        ("#main", "#md-main"),
        ("https://example.org/a", "https://example.org/a"),
        ("JavaScript:alert(1)", None),
        ("data:text/html,a", None),
    ],
)
def test_where_a_link_or_an_image_leads(written, address):
    for sign in ("", "!"):
        page = parsed(markdown.of_file(f"{sign}[text]({written})", Place("r", path="docs/guide.md")))
        assert (page.a and page.a["href"], page.img) == (address, None)


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("<script>alert(1)</script><style>p {}</style><!-- a -->", ""),
        ('<form action="/logout"><button>Go</button></form><iframe src="/"></iframe>', "Go"),
        ('</div></main><div class="panel" id="main" data-key="t">a', '<div id="md-main">a</div>'),
        ('<img src="/admin" srcset="//a.example/b 2x" onerror="a()" alt="b">', '<img alt="b">'),
        ('<p><a href="java&#9;script:a()" name="Top">a</a></p>', '<p><a name="md-top" {rel}>a</a></p>'),
        ('<p><a href="/\\a.example">a</a></p>', '<p><a href="/file?path=%5Ca.example" {rel}>a</a></p>'),
    ],
)
def test_only_harmless_tags_of_a_file_are_kept(written, kept):
    assert markdown.of_file(written, Place(path="a.md")) == kept.format(rel='rel="noreferrer nofollow"')


@pytest.mark.parametrize(
    ("name", "language", "text", "shown"),
    [
        ("a.h", "cpp", "namespace a {}", '<span class="k">namespace</span>'),
        ("a.m", "matlab", "% a remark", '<span class="c">% a remark</span>'),
        ("a.scss", "css", "// a remark", '<span class="c">// a remark</span>'),
        ("a.clj", "clojure", "(in-stock? a)", '">in-stock?</a>'),
    ],
)
def test_the_language_decides_colours_and_names(name, language, text, shown):
    assert shown in highlighted(text, name, language, linked=True)[0].html


def test_an_answer_keeps_its_citations_and_has_no_link_into_the_site():
    page = parsed(markdown.of_answer("See [1] and [this](/admin).\n\n[1]: example.org"))

    assert "See [1]" in page.text and "[1]: example.org" in page.text
    assert not page.find(href=True)
