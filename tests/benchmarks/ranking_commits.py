"""Makes labelled queries of commits: the message is the query, and the changed symbols are the answer.

Each repository is indexed once, at a revision before those commits. A commit counts if it changed a few
functions of one source file, and they are there under the same names.
"""

import json
import re
import subprocess

from tests.benchmarks.ranking_sets import Case
from whereat.analysis.analyze import FUNCTION, METHOD, parsed, prominence
from whereat.analysis.detection import language_of
from whereat.analysis.roles import Role, role_of

MOST_SYMBOLS = 3
MOST_OF_A_KIND = {"subject": 80, "message": 120}
FEWEST_WORDS = {"subject": 5, "message": 20}
CHORE = re.compile(
    r"typo|lint|format|bump|revert|style|spelling|comment|\bdocs?\b|clean ?up|warning|whitespace", re.I
)
TRAILER = re.compile(r"^[\w-]+-(?:by|id|on|result|trybot|revid): .*", re.I | re.M)
# Such as `http2:` or `fix(compiler):`, which name the folder as nobody who searches does.
AREA = re.compile(r"^(?:[\w/.,()!-]+ ?){1,3}: ")
HUNK = re.compile(r"^@@ -(\d+)", re.M)


def read_commits(repository, root, cache):
    """`repository` is a row of training-repositories.jsonl, and `root` its clone at the row's revision."""
    if not cache.exists():
        cache.parent.mkdir(parents=True, exist_ok=True)
        cache.write_text(json.dumps(list(mined(repository, root))))
    return [
        Case(repository["name"], "commits", query, "all", (path,), (), tuple(map(tuple, symbols)), kind)
        for kind, query, path, symbols in json.loads(cache.read_text())
    ]


def git(root, *arguments):
    return subprocess.run(["git", "-C", root, *arguments], capture_output=True).stdout.decode(
        errors="replace"
    )


def mined(repository, root):
    span, left = f"{repository['revision']}..{repository['until']}", dict(MOST_OF_A_KIND)
    log = git(
        root,
        "log",
        "--reverse",
        "--no-merges",
        "--no-renames",
        "--name-only",
        "--format=%x00%H%x01%B%x01",
        span,
    )
    for entry in log.split("\0")[1:]:
        commit, message, names = entry.split("\1")
        sources = [path for path in names.split() if role_of(path) == Role.SOURCE and language_of(path)]
        message = AREA.sub("", TRAILER.sub("", message)).strip()
        queries = {"message": message, "subject": message.partition("\n")[0]}
        kind = next(
            (k for k, text in queries.items() if left[k] and len(text.split()) >= FEWEST_WORDS[k]), None
        )
        counts = kind and len(sources) == 1 and not CHORE.search(queries["subject"])
        if counts and (symbols := changed_symbols(root, commit, sources[0])):
            left[kind] -= 1
            yield kind, queries[kind], sources[0], symbols


def changed_symbols(root, commit, path):
    """Their lines in the checked-out revision; none if they are too many, or one is gone or overloaded."""
    if not (root / path).is_file():
        return []
    before = functions_of(git(root, "show", f"{commit}^:{path}"), path)
    changed = set()
    for line in map(int, HUNK.findall(git(root, "diff", "-U0", f"{commit}^", commit, "--", path))):
        around = [each for each in before if each.first_line <= line <= each.last_line]
        changed.update((each.container, each.name) for each in around[-1:])
    if not 0 < len(changed) <= MOST_SYMBOLS:
        return []
    now = functions_of((root / path).read_text(errors="replace"), path)
    same = [each for each in now if (each.container, each.name) in changed]
    is_clear = sorted((each.container, each.name) for each in same) == sorted(changed)
    return [(each.first_line, each.last_line) for each in same] if is_clear else []


def functions_of(text, path):
    structure = parsed(text.replace("\r\n", "\n"), language_of(path))
    return [each for each in structure.symbols if prominence(each) in (METHOD, FUNCTION)] if structure else []
