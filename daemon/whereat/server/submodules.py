"""What answers say of submodules: which ones they lack, and where to ask about their history."""

import os
from collections.abc import Iterator, Mapping, Sequence

from whereat.protocol.errors import WhereatError
from whereat.protocol.reasons import Reason
from whereat.protocol.submodules import Submodule, submodule_of
from whereat.store.view import View

_MOST_NAMED = 5
_EXPLANATIONS = {
    Reason.NOT_CHECKED_OUT: "they are not checked out (see `git submodule update --init --recursive`)",
    Reason.ABSENT: "their recorded commits are not downloaded",
    Reason.OUTSIDE: "their repositories are outside the root",
    Reason.UNREADABLE: "git cannot read them",
}


def lacking(view: View) -> dict[str, Reason]:
    """The submodules that a view should have and does not."""
    return {each.path: each.absence for each in view.about.submodules if each.absence in _EXPLANATIONS}


def in_words(absences: Mapping[str, Reason]) -> Iterator[str]:
    for reason, explanation in _EXPLANATIONS.items():
        if paths := sorted(path for path, absence in absences.items() if absence is reason):
            yield f"Submodules are left out, since {explanation}: {listed(paths)}."


def listed(paths: Sequence[str]) -> str:
    more = f" and {len(paths) - _MOST_NAMED:,} more" if len(paths) > _MOST_NAMED else ""
    return ", ".join(paths[:_MOST_NAMED]) + more


def each_file_once(views: Sequence[View]) -> list[View]:
    """Where both a submodule and its parent are asked about, its files are left to its own view."""
    roots = {view.about.root for view in views}

    def without_others(view: View) -> View:
        tops = (each.path for each in view.about.submodules)
        others = tuple(top + "/" for top in tops if os.path.join(view.about.root, top) in roots)
        return view.cached(_without_folders, others) if others else view

    return list(map(without_others, views))


def _without_folders(view: View, folders: tuple[str, ...]) -> View:
    keep = view.present.copy()
    keep[[file for file, path in enumerate(view.paths.names) if path.startswith(folders)]] = False
    return view.only(keep)


def refuse_history(view: View, path: str) -> None:
    """The parent's commits know nothing of a submodule's files."""
    if submodule := submodule_of(path, view.about.submodules):
        message = f"{path} is in the submodule {submodule.path}, which has a history of its own."
        raise WhereatError("bad_request", message, _where_to_ask(view, submodule))


def _where_to_ask(view: View, submodule: Submodule) -> str:
    revision = "" if view.about.working_tree else f", about its commit {submodule.commit}"
    how = "Check it out, and ask" if submodule.absence else "Ask"
    return f"{how} from inside {submodule.path}, or with that folder as the repository{revision}."
