"""grep finds exactly the lines that a plain scan finds."""

import re
import unicodedata

import pytest
import re2
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.search.views import view_of, with_trigrams
from whereat.protocol.errors import WhereatError
from whereat.search.grep import grep
from whereat.search.line_pattern import LinePattern
from whereat.search.required_text import files_that_may_hold, needs_of

# Among them are the letters whose case folds oddly: the Kelvin sign, long s, sigmas, dotted I and Georgian.
PIECES = [
    *'ab kKsS_.("*\t\0\f\u2028',
    "abc",
    "ABC",
    "kss",
    "\u212aſs",
    "σας",
    "ΣΑΣ",
    "İıi",
    "აბგ",
    "ᲐᲑᲒ",
    "汉字文",
    "é",
    "e\u0301",
    "😀",
]
ATOMS = [re2.escape(piece) for piece in PIECES] + [
    *[
        r".",
        r"^",
        r"$",
        r"\b",
        r"\B",
        r"\A",
        r"\z",
        r"\w",
        r"\W",
        r"\s",
        r"\S",
        r"\d",
        r"\pL",
        r"\p{Greek}",
        r"\PL",
        r"\x61",
        r"\x{62}",
        r"\141",
        r"\n",
        r"\Qa.(\E",
    ],
    *[
        r"[ab]",
        r"[^a]",
        r"[]a]",
        r"[^]a]",
        r"[\]a]",
        r"[[:alpha:]]",
        r"[a|(]",
        r"(?i)",
        r"(?s)",
        r"(?-m)",
        r"{",
        r"a{,2}",
    ],
]
texts = st.lists(st.sampled_from([*PIECES, "\n", "\n", "\n"]), max_size=14).map("".join)
regexes = st.recursive(
    st.sampled_from(ATOMS) | st.sampled_from(["abc", "kss", "σας", "აბგ"]),
    lambda inner: (
        st.lists(inner, min_size=2, max_size=3).map("".join)
        | st.lists(inner, min_size=2, max_size=3).map("|".join)
        | st.builds(str.format, st.sampled_from(["({})", "(?:{})", "(?i:{})", "(?P<n>{})"]), inner)
        | st.builds(str.__add__, inner, st.sampled_from(["*", "+", "?", "+?", "{0}", "{2}", "{0,2}", "{1,}"]))
    ),
    max_leaves=5,
)


def places(view, *pattern, **options):
    return [(hit["path"], hit["line"], hit["column"]) for hit in grep(view, LinePattern(*pattern, **options))]


def scan(files, regex, ignore_case):
    options = re2.Options()
    options.case_sensitive, options.log_errors = not ignore_case, False
    compiled = re2.compile(regex.encode(), options)
    return [
        (path, number, len(line.encode()[: match.start()].decode(errors="ignore")) + 1)
        for path, text in sorted(files.items())
        for number, line in enumerate(text.removesuffix("\n").split("\n") if text else [], 1)
        if (match := compiled.search(line.encode()))
    ]


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(
    st.lists(texts, min_size=8, max_size=8),
    st.lists(regexes, min_size=10, max_size=10),
    st.lists(st.lists(st.sampled_from(PIECES), max_size=2).map("".join), min_size=5, max_size=5),
)
def test_equals_a_plain_scan_before_and_after_trigrams(contents, regexes, literals):
    files = {
        f"{number}.dat": text for number, text in enumerate([*contents, "\n".join(PIECES), *PIECES[12:]])
    }
    view = view_of(files)
    asked = [(regex, True) for regex in regexes] + [(literal, False) for literal in literals]
    for ready in (False, True):
        view = with_trigrams(view) if ready else view
        for pattern, regex in asked:
            for ignore_case in (False, True):
                try:
                    expected = scan(files, pattern if regex else re2.escape(pattern), ignore_case)
                except re2.error:
                    with pytest.raises(WhereatError):
                        LinePattern(pattern)
                else:
                    assert places(view, pattern, regex, ignore_case) == expected, (pattern, ignore_case)


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(texts, st.sampled_from(PIECES))
def test_a_word_has_no_letter_digit_or_mark_beside_it(text, word):
    def is_edge(character):
        return not character or (character != "_" and unicodedata.category(character)[0] not in "LNM")

    expected = []
    for number, line in enumerate(text.split("\n"), 1):
        starts = [match.start() for match in re.finditer(f"(?={re.escape(word)})", line)]
        whole = [s for s in starts if is_edge(line[s - 1 : s]) and is_edge(line[s + len(word) :][:1])]
        expected += [("a.dat", number, start + 1) for start in whole[:1]]
    assert places(view_of({"a.dat": text}), word, regex=False, word=True) == expected


def test_a_word_may_be_a_later_match_or_another_choice():
    view = view_of({"a.txt": "foobar foo\nfoobar\nfoobarbaz\n"})
    assert places(view, "foo|foobar", word=True) == [("a.txt", 1, 1), ("a.txt", 2, 1)]
    assert places(view, r"\Qfoo", word=True) == [("a.txt", 1, 8)]


@pytest.mark.parametrize(
    ("regex", "needs"),
    [
        (r"def \w+_view\(", ["def ", "_view("]),
        (r"colou?r", ["colo", "r"]),
        (r"(get|set)_user+s", [(["get"], ["set"]), "_use", "r", "s"]),
        (r"foo|.*", []),
        (r"(?:abc)*x[)|]", ["x"]),
    ],
)
def test_tells_what_a_match_must_hold(regex, needs):
    assert needs_of(regex) == needs


def test_trigrams_rule_files_out():
    view = with_trigrams(
        view_of({"a.txt": "get_user", "b.txt": "SET_USER", "c.txt": "put_user", "d.txt": "get"})
    )
    assert files_that_may_hold(view, needs_of("(get|set)_user")).tolist() == [True, True, False, False]


@pytest.mark.parametrize("regex", [r"(a)\1", "a(?=b)", "a(?!b)", "(?<=a)b", "(?<!a)b", "(?P<a>b)(?P=a)"])
def test_says_that_backreferences_and_look_around_are_not_supported(regex):
    with pytest.raises(WhereatError, match="Backreferences and look-around"):
        LinePattern(regex)


@pytest.mark.parametrize("regex", ["(", "a**", "[z-a]", "a{2000}", "a\nb", "caf\udce9", "(a{999}){999}"])
def test_refuses_a_malformed_pattern(regex):
    with pytest.raises(WhereatError) as refusal:
        LinePattern(regex)
    assert refusal.value.code == "bad_request"
    assert refusal.value.hint


def test_takes_a_regex_that_would_backtrack_or_is_deeply_nested():
    view = view_of({"a.txt": "a" * 100_000 + "!\nxyz"})
    assert places(view, "(a+)+$") == []
    assert places(view, "(" * 990 + "xyz" + ")" * 990) == [("a.txt", 2, 1)]


def test_gives_context_up_to_the_ends_of_the_file():
    hits = grep(view_of({"a.txt": "x1\nb\nc\nx2\n"}), LinePattern("x"), before=2, after=1)
    assert [(hit["before"], hit["after"]) for hit in hits] == [([], ["b"]), (["b", "c"], [])]


def test_cuts_a_long_line_around_the_match():
    [hit] = grep(view_of({"a.js": "é" * 50_000 + "needle" + "x" * 50_000}), LinePattern("needle"))
    assert (hit["column"], hit["end_column"], len(hit["text"])) == (50_001, 50_007, 1000)
    assert hit["text"][hit["column"] - hit["text_column"] :].startswith("needle")


def test_stops_within_a_file_when_cancelled():
    checks = iter([None, None])

    def check():
        if next(checks, "cancelled"):
            raise WhereatError("cancelled", "Cancelled.")

    with pytest.raises(WhereatError, match="Cancelled"):
        list(grep(view_of({"a.txt": "a\n" * 5000}), LinePattern("a"), check))


@given(
    text=st.text("ab é\n", max_size=16),
    pattern=st.sampled_from([r"a\s+b", r"(?s)a.*?b", r"b\n", r"\na", r"^a$\n^é", r"é[^a]+", "a"]),
)
def test_matches_that_span_lines_cover_the_lines_that_they_touch(text, pattern):
    def lines(start, end):
        return range(text.count("\n", 0, start), text.count("\n", 0, max(start, end - 1)) + 1)

    data = text.encode()
    found = LinePattern(pattern, multiline=True).matches(data)

    covered = {
        n
        for start, end, *_ in found
        for n in range(data.count(b"\n", 0, start), data.count(b"\n", 0, end) + 1)
    }
    assert covered == {n for match in re.finditer(pattern, text, re.MULTILINE) for n in lines(*match.span())}


def test_a_match_that_spans_lines_has_its_exact_range():
    [hit] = grep(view_of({"a.txt": "x\né a\nü b c\nlast\n"}), LinePattern(r"a\n. b", multiline=True), after=1)

    assert [hit[key] for key in ("line", "column", "end_line", "end_column")] == [2, 3, 3, 4]
    assert (hit["text"], hit["after"]) == ("é a\nü b c", ["last"])
