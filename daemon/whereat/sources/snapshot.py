"""The files of one commit, with those of each submodule at the commit that it records.

A submodule's objects may be in its checkout, or under `modules/` in the git folder of any worktree of its
parent, where they stay after `git submodule deinit`. One that has since been moved has another name there,
but mostly the same last part. The first place that has the commit serves.
"""

import glob
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence

from whereat.logs import tolerating
from whereat.protocol.errors import WhereatError
from whereat.protocol.reasons import Reason
from whereat.protocol.submodules import Submodule, submodule_of
from whereat.sources.git import Git
from whereat.sources.objects import Objects
from whereat.sources.rules import Rules
from whereat.sources.submodules import MODULES_FILE, GitFolders, Survey, named, unless_excluded

# For git in a submodule's git folder, whose `core.worktree` may name a folder that is gone.
WITHOUT_WORKTREE = "--work-tree=."


class Snapshot:
    """`files` has each path's blob id, or the reason why it is not a file."""

    def __init__(self, git: Git, commit: str, rules: Rules) -> None:
        self.survey = Survey(git)
        self.submodules: tuple[Submodule, ...] = ()
        self._rules = rules
        objects = Objects(git.root)
        self.files, gitlinks = objects.tree(commit)
        if gitlinks and rules.settings.submodules:
            self.survey.depends_on(worktrees := git.common_dir + "/worktrees")
            homes = [git.git_dir, git.common_dir, *sorted(glob.glob(glob.escape(worktrees) + "/*"))]
            self._add_submodules("", objects, gitlinks, homes)

    def _add_submodules(
        self, prefix: str, parent: Objects, gitlinks: dict[str, str], homes: list[str]
    ) -> None:
        """`homes` are the git folders of the parent's clones and worktrees."""
        if not (gitlinks and isinstance(blob := self.files.get(prefix + MODULES_FILE), bytes)):
            return
        stored = [git_dir for home in homes for git_dir in self._git_folders_in(home + "/modules")]
        for path, name in named(gitlinks, parent.where, "--blob=" + blob.hex()).items():
            namesakes = [each for each in stored if os.path.basename(each) == os.path.basename(name)]
            namesakes.sort(key=lambda each: not each.endswith("/modules/" + name))
            places = [*map(self.survey.repository, namesakes), self.survey.checkout(prefix + path)]
            clones = [place for place in dict.fromkeys(places) if isinstance(place, GitFolders)]
            self._add(prefix + path, gitlinks[path], clones)

    def _git_folders_in(self, folder: str) -> Iterator[str]:
        """At any depth, since a name may have slashes."""
        # Stamped first, since a clone that is under way may write HEAD at any moment.
        if not self.survey.depends_on(folder):
            return
        if os.path.isfile(folder + "/HEAD"):
            yield folder
        elif not os.path.islink(folder):
            with tolerating(OSError):
                for name in sorted(os.listdir(folder)):
                    yield from self._git_folders_in(f"{folder}/{name}")

    def _add(self, path: str, commit: str, clones: list[GitFolders]) -> None:
        for git_dir, common_dir in clones:
            # A fetch may bring the commit in a pack or loose, and writes FETCH_HEAD after all of its objects.
            for file in (f"{common_dir}/objects/pack", f"{common_dir}/objects/{commit[:2]}"):
                self.survey.depends_on(file)
            self.survey.depends_on(git_dir + "/FETCH_HEAD")
            objects, tree = Objects(git_dir, WITHOUT_WORKTREE), None
            with tolerating(WhereatError):
                tree = objects.tree(commit)
            if tree:
                files, gitlinks = tree
                del self.files[path]
                self.files |= {f"{path}/{inner}": blob for inner, blob in files.items()}
                self.submodules += (Submodule(path, None, git_dir, commit),)
                self._add_submodules(path + "/", objects, gitlinks, [each.git_dir for each in clones])
                return
        self.files[path] = absence = unless_excluded(Reason.ABSENT, path, self._rules)
        self.submodules += (Submodule(path, absence, "", commit),)


def read_blobs(
    git: Git, submodules: Sequence[Submodule], files: Sequence[tuple[str, bytes]], max_bytes: int
) -> list[bytes | Reason]:
    """As `Git.read`, for pairs of a path and its blob id, each from the repository that the path is in."""
    by_repository = defaultdict[Submodule | None, list[int]](list)
    for number, (path, _) in enumerate(files):
        by_repository[submodule_of(path, submodules)].append(number)
    contents: list[bytes | Reason] = [Reason.ABSENT] * len(files)
    for submodule, numbers in by_repository.items():
        blobs, read = [files[number][1] for number in numbers], list[bytes | Reason]()
        if not submodule:
            read = git.read(blobs, max_bytes)
        elif submodule.git_dir:
            # Its repository may have been deleted since it was listed.
            with tolerating(WhereatError):
                read = Objects(submodule.git_dir, WITHOUT_WORKTREE).read(blobs, max_bytes)
        for number, data in zip(numbers, read, strict=False):
            contents[number] = data
    return contents
