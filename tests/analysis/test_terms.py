import re
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from snowballstemmer.english_stemmer import EnglishStemmer

from whereat.analysis.stemming import stem_english
from whereat.analysis.terms import terms, whole_name, words
from whereat.search.ranking.marking import Marker


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("get_user_name", "get user name"),
        ("HTTPResponseRedirect", "http response redirect"),
        ("parseURLs", "parse urls"),
        ("sha256Sum", "sha 256 sum"),
        ("__init__", "init"),
    ],
)
def test_splits_identifiers(name, parts):
    assert words(name) == parts.split()


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("hashing passwords", "def hash_password():"),
        ("querysets", "class QuerySet:"),
        ("CAFÉ", unicodedata.normalize("NFD", "un café noir")),
        ("cafe", "“café”"),
        ("STRASSE", "die Straße"),
        ("пароль", "Ваш ПАРОЛЬ, пожалуйста"),
        ("api", "ＡＰＩの使い方"),
        ("密码", "用户的密码被加密了。"),
        ("猫", "我的猫很可爱"),
        ("データ", "このﾃﾞｰﾀベースは速い"),
        ("비밀번호", unicodedata.normalize("NFD", "비밀번호를 바꾸세요")),
        ("भाषा", "यह भाषा सुंदर है"),
    ],
)
def test_a_word_is_found_however_it_is_written(query, text):
    assert terms(query)
    assert set(terms(query)) <= set(terms(text))


def test_a_name_has_one_spelling():
    assert {whole_name(name) for name in ("get_user", "getUser", "GET_USER")} == {"getuser"}


def test_marks_are_whole_words_or_parts_of_a_sentence_without_spaces():
    lines = ["hash", "😀 rehash “hashed_value” 用户的密码是"]
    marks = Marker(frozenset(terms("hash 密码"))).marks(lines, 1)
    assert [lines[line - 1][start - 1 : end - 1] for line, start, end, _ in marks] == [
        "hash",
        "hashed_value",
        "密码",
    ]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(st.characters()))
def test_any_text_gives_terms_that_the_index_can_hold(text):
    found = terms(text)
    assert all(re.fullmatch(r"[a-z0-9\x80-\U0010ffff]+", term) for term in found)
    assert found == terms(unicodedata.normalize("NFD", text))
    lines = text.encode(errors="replace").decode().split("\n")
    for line, start, end, _ in Marker(frozenset(found)).marks(lines, 1):
        assert 1 <= start < end <= len(lines[line - 1]) + 1


def test_the_stemmer_in_python_agrees_with_the_one_in_c():
    """An index outlives a change of Python."""
    docs = "".join(page.read_text() for page in Path(__file__).parents[2].glob("docs/*.md"))
    words = sorted(set(re.findall("[a-z]{3,}", docs)))
    assert EnglishStemmer().stemWords(words) == [stem_english(word) for word in words]
