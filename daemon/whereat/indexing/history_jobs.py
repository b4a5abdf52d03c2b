"""What a worker does for the tiers of history: commits to terms and vectors."""

from collections import Counter
from collections.abc import Container, Mapping

from whereat.embedding.model import ModelFiles, ModelSettings
from whereat.history import wording
from whereat.indexing import vector_jobs
from whereat.sources import commits
from whereat.store.history_schema import Field, Names, Postings, Words, pack_postings


def read_words(
    root: str, numbers: Mapping[str, int], cut_off: Container[str]
) -> tuple[list[Words], Postings]:
    """`numbers` has the commits by id. What one that is `cut_off` from its parents changed is unknown."""
    described = commits.described(root, numbers)
    changed = commits.changed_files(root, [commit for commit in described if commit not in cut_off])
    rows, terms = [], []
    for commit in described.values():
        paths = [file.path for file in changed.get(commit.id, ())]
        terms.append(fields := (*wording.message_terms(commit.message), wording.path_terms(paths)))
        rows.append(Words(numbers[commit.id], commit.identity, tuple(map(Counter.total, fields)), paths))
    postings: Postings = []
    for field in (Field.SUBJECT, Field.BODY, Field.PATHS) if rows else ():
        counts = ((row.number, fields[field]) for row, fields in zip(rows, terms, strict=True))
        postings += pack_postings(field, counts, rows[0].number)
    return rows, sorted(postings)


def read_names(
    root: str, numbers: Mapping[str, int], cut_off: Container[str], attributes_file: str
) -> tuple[list[Names], Postings]:
    present = list(commits.described(root, numbers))
    whole = [commit for commit in present if commit not in cut_off]
    patches = commits.patches(root, whole, wording.diff_settings(attributes_file))
    rows, terms = [], []
    for commit in present:
        counts, removed = wording.hunk_names(patches.get(commit, b""))
        is_absent = commit not in patches and commit not in cut_off
        rows.append(Names(numbers[commit], counts.total(), None if is_absent else removed))
        terms.append((numbers[commit], counts))
    return rows, sorted(pack_postings(Field.NAMES, terms, rows[0].number)) if rows else []


def embed(
    root: str, numbers: Mapping[str, int], settings: ModelSettings, files: ModelFiles, model: str
) -> dict[int, bytes]:
    cards = {numbers[id]: wording.card(each.message) for id, each in commits.described(root, numbers).items()}
    return vector_jobs.embed(settings, files, model, cards) if cards else {}
