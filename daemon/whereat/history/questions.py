"""Recognises a question about the past, such as "when was X added", and what it asks about."""

import re
from typing import Literal, NamedTuple

Asked = Literal["added", "removed", "changed"]

_LONGEST = 300
_VERBS: dict[Asked, str] = {
    "added": "add(?:ed)?|introduced?|wrote|written",
    "removed": "removed?|deleted?|drop(?:ped)?|renamed?|moved?|go away|disappear(?:ed)?",
    "changed": "changed?|modif(?:y|ied)|touch(?:ed)?|rewr(?:ite|itten|ote)|"
    "refactor(?:ed)?|deprecated?|revert(?:ed)?",
}
_WHEN = "(?:when|why|in which (?:commit|version|release)) (?:was|were|did|has|have)"
_FORMS = (
    f"{_WHEN} (?:we|they|you|i) (?:first |last )?VERB X",
    f"{_WHEN} X (?:been |get )?(?:first |last )?VERB(?: (?:to|from|in|into) .+)?",
    "(?:who|(?:which|what) commits?) (?:first |last )?(?=\\w+(?:ed|ote) )VERB X",
)
_OTHER_FORMS: dict[Asked, tuple[str, ...]] = {
    "added": (),
    "removed": ("what happened to X", "where did X go"),
    "changed": (
        "(?:git|commit) history (?:of|for) X",
        f"{_WHEN} X (?:(?:stop|start) (?:using|supporting)|switch(?:ed)? (?:to|from)) .+",
    ),
}
_PATTERNS = [
    (asked, re.compile(form.replace("VERB", f"(?:{verbs})").replace("X", "(.+?)"), re.I))
    for asked, verbs in _VERBS.items()
    for form in (*_FORMS, *_OTHER_FORMS[asked])
]
_KIND = "(?:class|function|method|struct|interface|trait|enum|type|constant|variable|module|file)"
_NAME = re.compile(
    rf"""(?:the )?(?:{_KIND} )?[`'"]?([\w$@][\w$./:#>-]*?)(?:\(\))?[`'"]?(?: {_KIND})?""", re.I
)
_LIKE_CODE = re.compile(r"[a-z0-9][A-Z]|[_./:`(]")
_NO_NAMES = frozenset({"i", "it", "they", "this", "we", "you"})


class Question(NamedTuple):
    asked: Asked
    name: str  # Empty unless it is about one word, which may be a symbol or a file.
    is_surely_a_name: bool


def question_in(query: str) -> Question | None:
    if len(query) > _LONGEST or len(query.strip().splitlines()) > 1:
        return None
    text = " ".join(query.split()).rstrip("?. ")
    for asked, pattern in _PATTERNS:
        if found := pattern.fullmatch(text):
            named = _NAME.fullmatch(found[1])
            # What follows the verb narrows the question, and only a query can use it.
            is_all = not re.search(" (?:to|from|in|into|using|supporting) ", text[found.end(1) :])
            name = named[1] if named and is_all and named[1].lower() not in _NO_NAMES else ""
            return Question(asked, name, bool(name and _LIKE_CODE.search(found[1])))
    return None
