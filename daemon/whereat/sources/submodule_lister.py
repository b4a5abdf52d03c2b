"""Lists a worktree together with the submodules that are checked out in it.

Each repository answers for its own paths, by its own index and ignore rules. A submodule's list is kept until
its index changes or something happens in its folders, so a change in one does not run git in all the others.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence

from whereat.protocol.errors import WhereatError
from whereat.protocol.reasons import Reason
from whereat.protocol.submodules import Submodule
from whereat.protocol.worktrees import folded
from whereat.sources import stamps
from whereat.sources.git import Git
from whereat.sources.git_program import fields, git, git_line
from whereat.sources.listers import GitLister, Lister, Standing
from whereat.sources.rules import Rules
from whereat.sources.submodules import MODULES_FILE, GitFolders, Survey, named, unless_excluded


class SubmoduleLister(Lister):
    def __init__(self, parent: Git, rules: Rules) -> None:
        self._git, self._rules = parent, rules
        self._own = GitLister(parent.root, parent.git_dir, parent.common_dir)
        self._survey: Survey | None = None
        self._found: dict[str, GitFolders | Reason] = {}
        self._listers: dict[str, GitLister] = {}
        self._lists: dict[str, dict[str, Standing]] = {}
        self._unreadable: set[str] = set()
        self._key: Callable[[str], str] = str
        self._tops: dict[str, str] = {}
        # What git has said of each checkout, with the stamps of the files that it was read from.
        self._declared: dict[str, tuple[list[bytes], list[str]]] = {}
        self._sound: dict[str, list[bytes]] = {}

    def find_submodules(self) -> bool:
        if self._survey and self._survey.is_current():
            return False
        survey, found = Survey(self._git), dict[str, GitFolders | Reason]()
        left = [("", self._git.git_dir)]
        while left:
            top, git_dir = left.pop()
            for path in self._declared_in(top, git_dir, survey):
                found[path] = place = self._checked_out(path, survey)
                if isinstance(place, GitFolders):
                    left.append((path, place.git_dir))
        self._survey = survey
        if found == self._found:
            return False
        self._found, self._lists, self._unreadable = found, {}, set()
        self._listers = {
            top: GitLister(self._full(top), *place)
            for top, place in found.items()
            if isinstance(place, GitFolders)
        }
        self._describe()
        return True

    def _declared_in(self, top: str, git_dir: str, survey: Survey) -> list[str]:
        folder = self._full(top)
        file = os.path.join(folder, MODULES_FILE)
        if not (stamp := survey.depends_on(file)) or os.path.islink(file) or not os.path.isfile(file):
            return []
        state = [stamp, survey.depends_on(git_dir + "/index")]
        if top not in self._declared or self._declared[top][0] != state or any(map(stamps.is_recent, state)):
            # If a submodule's index is damaged, `files` reports it.
            entries = fields(git(folder, "ls-files", "-z", "--stage", ok=(0, 128)))
            gitlinks = [entry.partition("\t")[2] for entry in entries if entry.startswith("160000")]
            paths = named(gitlinks, [folder], "--file=" + file)
            self._declared[top] = state, [os.path.join(top, path) for path in paths]
        return self._declared[top][1]

    def _checked_out(self, top: str, survey: Survey) -> GitFolders | Reason:
        if isinstance(place := survey.checkout(top), Reason):
            return place
        files = place.git_dir + "/HEAD", place.git_dir + "/config.worktree", place.common_dir + "/config"
        state = list(map(survey.depends_on, files))
        if self._sound.get(top) != state or any(map(stamps.is_recent, state)):
            # Its settings may move its worktree elsewhere, and git may not accept it as a repository at all.
            folder = self._full(top)
            if folded(git_line(folder, "rev-parse", "--show-toplevel")) != folded(folder):
                return Reason.UNREADABLE
            self._sound[top] = state
        return place

    def _describe(self) -> None:
        def described(top: str, place: GitFolders | Reason) -> Submodule:
            if isinstance(place, GitFolders) and top not in self._unreadable:
                return Submodule(top, None, place.git_dir)
            absence = place if isinstance(place, Reason) else Reason.UNREADABLE
            return Submodule(top, unless_excluded(absence, top, self._rules))

        self.submodules = tuple(described(top, self._found[top]) for top in sorted(self._found))
        self._tops = {self._key(top): top for top in self._found}

    def ignores_case(self) -> bool:
        ignores = self._own.ignores_case()
        self._key = folded if ignores else str
        self._describe()
        return ignores

    def rule_files(self) -> list[str]:
        return sorted({file for each in self._all() for file in each.rule_files()})

    def ignored(self, paths: Collection[str]) -> set[str]:
        by_top = defaultdict[str, dict[str, str]](dict)
        for path in paths:
            top, inner = self._split(path)
            by_top[top][inner] = path
        ignored = set[str]()
        for top, own in by_top.items():
            lister = self._listers.get(top) if top else self._own
            # Git sees nothing in the folder of a submodule that is not checked out.
            ignored.update(own[inner] for inner in (lister.ignored(own) if lister else own))
        return ignored

    def index_changed(self) -> bool:
        return any(each.index_changed() for each in self._all())

    def index_stamps(self) -> list[bytes]:
        return [stamp for each in self._all() for stamp in each.index_stamps()]

    def assume_listed(self, index_stamps: Sequence[bytes]) -> None:
        for each, stamp in zip(self._all(), index_stamps, strict=True):
            each.assume_listed([stamp])

    def _all(self) -> list[GitLister]:
        return [self._own, *self._listers.values()]

    def doubt(self, folders: Iterable[str]) -> None:
        for folder in folders if self._lists else ():
            self._lists.pop(self._split(folder + "/")[0], None)

    def files(self, seen: Iterable[str]) -> dict[str, Standing]:
        listed = self._own.files(())
        for top, lister in self._listers.items():
            if top not in self._lists or lister.index_changed():
                self._lists[top] = self._files_of(top, lister)
            listed |= self._lists[top]
        self._describe()
        for submodule in self.submodules:
            if not submodule.absence:
                listed.pop(submodule.path, None)
        return listed

    def _files_of(self, top: str, lister: GitLister) -> dict[str, Standing]:
        try:
            files = lister.files(())
        except WhereatError:
            self._unreadable.add(top)
            return {}
        self._unreadable.discard(top)
        return {f"{top}/{path}": standing for path, standing in files.items()}

    def _split(self, path: str) -> tuple[str, str]:
        """The innermost submodule that a path is in, or "", and the path from there."""
        end = len(path) if self._tops else 0
        while (end := path.rfind("/", 0, end)) > 0:
            if top := self._tops.get(self._key(path[:end])):
                return top, path[end + 1 :]
        return "", path

    def _full(self, top: str) -> str:
        return os.path.join(self._git.root, top) if top else self._git.root
