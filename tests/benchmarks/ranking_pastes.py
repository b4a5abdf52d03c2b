"""Makes queries as people paste them, from a repository's own source: error messages, and pieces of code."""

import random
import re

from tests.benchmarks.ranking_commits import functions_of, git
from tests.benchmarks.ranking_sets import Case
from whereat.analysis.roles import Role, role_of

OF_EACH_KIND = 12
RAISED = re.compile(
    r"""(?:raise|throw|Errorf?|errors\.New|panic!?|fatalx?|format!)\b[^"'\n]*(["'])((?:(?!\1)[^\\\n]){18,})\1"""
)
BLANK = re.compile(r"%(?:\(\w+\))?[#+.\d]*[a-zA-Z]|[$#]?\{[^{}]*\}|\$\w+")
VALUES = ("42", "user_id", "/srv/app/data.db", "OrderLine", "admin", "'title'", "connection refused")
LABELS = ("", "Error: ", "2031-04-02 10:22:31 ERROR ", "ValueError: ")
PASTED_LINES = 8


def read_pastes(name, root):
    chance = random.Random(name)
    paths = [
        path
        for path in git(root, "ls-files").split("\n")
        if role_of(path) == Role.SOURCE and (root / path).is_file()
    ]
    texts = {path: (root / path).read_text(errors="replace") for path in paths}
    messages, pieces = [], []
    for path, text in texts.items():
        for found in RAISED.finditer(text):
            # One that is made in two places has no single answer.
            if BLANK.search(found[2]) and found[2].count(" ") >= 2:
                query = chance.choice(LABELS) + BLANK.sub(lambda _: chance.choice(VALUES), found[2])
                messages.append((found[2], query, path, text.count("\n", 0, found.start(2)) + 1))
    chance.shuffle(messages)
    single = (each for each in messages if sum(text.count(each[0]) for text in texts.values()) == 1)
    cases = [
        _case(name, query, path, line, line, "message")
        for _, (_, query, path, line) in zip(range(OF_EACH_KIND), single, strict=False)
    ]
    for path in chance.sample(paths, min(len(paths), 4 * OF_EACH_KIND)):
        if long := [
            each for each in functions_of(texts[path], path) if each.last_line - each.line > 2 * PASTED_LINES
        ]:
            symbol = chance.choice(long)
            pieces.append((path, symbol.last_line - PASTED_LINES, symbol.last_line - 1))
    for number, (path, first, last) in enumerate(pieces[:OF_EACH_KIND]):
        code = "\n".join(texts[path].split("\n")[first - 1 : last])
        if number % 2:
            names = sorted(set(re.findall(r"\b[a-z]\w{2,}", code)))
            for old in chance.sample(names, len(names) // 5):
                code = re.sub(rf"\b{old}\b", f"my_{chance.randrange(100)}", code)
        cases.append(_case(name, code, path, first, last, "edited code" if number % 2 else "code"))
    return cases


def _case(name, query, path, first, last, kind):
    return Case(name, "pastes", query, "all", (path,), (), ((first, last),), kind)
