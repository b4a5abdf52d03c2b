"""How far names resolve in real repositories, in any language.

    python -m tests.benchmarks.resolution FOLDER...

Draws calls whose name some function of the repository has, and asks `definition` at each.
"""

import argparse
import random
import tempfile
from collections import Counter
from pathlib import Path

from tests.harness import Daemon, Repo
from whereat.analysis.detection import language_of
from whereat.analysis.facts import Facts, Link
from whereat.analysis.languages import LANGUAGES
from whereat.analysis.syntax import structure
from whereat.graph.names.code import Code

OUTCOMES = ("resolved", "likely", "name_only", "outside")


def calls(repo):
    """The main language, and its calls as (path, line, column)."""
    paths = [path for path in repo.git("ls-files").splitlines() if language_of(path) in LANGUAGES]
    paths = [path for path in paths if not (repo.path / path).is_symlink()]
    family = Counter(LANGUAGES[language_of(path)].family for path in paths).most_common(1)[0][0]
    defined, called = set(), []
    for path in (path for path in paths if LANGUAGES[language_of(path)].family == family):
        found = structure((repo.path / path).read_text("utf-8", "replace"), language_of(path))
        defined.update(each.name for each in found.symbols if each.kind in ("function", "method"))
        code = Code(Facts.unpack(found.facts))
        starts = {code.last_name(callee) for _, callee in code.rows(Link.CALL)} - {None}
        called += [(code.name(start), path, *code.position(start)) for start in sorted(starts)]
    return family, [place for name, *place in called if name in defined]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--calls", type=int, default=200, help="how many to draw from each repository")
    parser.add_argument(
        "--show", choices=OUTCOMES, nargs="*", default=(), help="print some calls that end so"
    )
    options = parser.parse_args()
    print(f"{'':<32}" + "".join(f"{outcome:>11}" for outcome in OUTCOMES))
    with tempfile.TemporaryDirectory() as home, Daemon(home) as daemon:
        for folder in options.folders:
            repo, tally = Repo(folder, daemon), Counter()
            family, places = calls(repo)
            for path, line, column in random.Random(0).sample(places, min(options.calls, len(places))):
                hits = repo.hits("definition", path=path, line=line, column=column)
                outcome = hits[0]["certainty"] if hits else "outside"
                tally[outcome] += 1
                if outcome in options.show and tally[outcome] <= 6:
                    text = (repo.path / path).read_text("utf-8", "replace").split("\n")[line - 1]
                    print(f"    {outcome} {path}:{line}: {text[: column - 1].lstrip()}^{text[column - 1 :]}")
            shares = "".join(f"{tally[outcome] / max(tally.total(), 1):>11.0%}" for outcome in OUTCOMES)
            print(f"{family:<12}{folder.name:<20}{shares}", flush=True)


if __name__ == "__main__":
    main()
