"""The commands that run some test files: pytest, go test, cargo, jest or vitest.

Files are grouped by runner and by project, which is the nearest folder with that runner's manifest. A command
runs whole files, since the walk cannot prove that a file's other tests are out of reach.
"""

import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence

from whereat.graph.imports.tree import ancestors, folder_of, join
from whereat.protocol.exact_names import exact_bytes
from whereat.protocol.requests.graph import TestCommand
from whereat.protocol.submodules import submodule_of
from whereat.store.view import View

_PYTHON_PROJECTS = ("pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg", "setup.py")
# Such a script sets up what the tests below it need, so that they fail under a bare pytest.
_PYTHON_SCRIPTS = ("runtests.py", "manage.py")
_GO_TEST = re.compile(r"(?:Test|Fuzz|Example)\w*")
# A system bounds the length of one argument. Past this many names, whole packages are run.
_MOST_GO_NAMES = 200

# A command's arguments, and how many of the files it runs.
_Command = tuple[list[str], int]


def test_commands(view: View, files: Sequence[int]) -> list[TestCommand]:
    """A file of any other runner is in no command, and neither is one whose name is not UTF-8."""
    groups: dict[tuple[str, str], list[str]] = {}
    projects: dict[tuple[str, str], tuple[str, str] | None] = {}
    for file in files:
        path, language = view.path(file), view.language(file)
        if (key := (language, folder_of(path))) not in projects:
            projects[key] = _project(view, language, path)
        if (project := projects[key]) and not exact_bytes(path):
            groups.setdefault(project, []).append(path.removeprefix(project[1] + "/"))
    return [
        {
            "runner": runner,
            "folder": folder,
            "file_count": count,
            "arguments": arguments,
            "command": shlex.join(arguments),
        }
        for (runner, folder), paths in groups.items()
        for arguments, count in _COMMANDS[runner](view, folder, paths)
    ]


def _project(view: View, language: str, path: str) -> tuple[str, str] | None:
    """A test file's runner, and the folder to run it from."""
    match language:
        case "python":
            folders = _folders_in_repository(view, path)
            has_own_runner = _nearest(view, folders, *_PYTHON_SCRIPTS) is not None
            if has_own_runner and _nearest(view, folders, "conftest.py", "pytest.ini") is None:
                return None
            return "pytest", _nearest(view, folders, *_PYTHON_PROJECTS) or folders[-1]
        case "go":
            return "go", _nearest(view, ancestors(path), "go.mod") or ""
        case "rust":
            return "cargo", _nearest(view, ancestors(path), "Cargo.toml") or ""
        case "javascript" | "typescript" | "tsx":
            return _javascript_project(view, path)
    return None


def _folders_in_repository(view: View, path: str) -> list[str]:
    """From the nearest. A parent's runner says nothing of a submodule's, except in Go and Cargo."""
    submodule = submodule_of(path, view.about.submodules)
    return [folder for folder in ancestors(path) if not submodule or submodule.holds(folder + "/")]


def _nearest(view: View, folders: Iterable[str], *names: str) -> str | None:
    has_one = (f for f in folders if any(view.file(join(f, name)) is not None for name in names))
    return next(has_one, None)


def _javascript_project(view: View, path: str) -> tuple[str, str] | None:
    for folder in _folders_in_repository(view, path):
        manifest = view.file(join(folder, "package.json"))
        text = "" if manifest is None else view.text(manifest)
        for runner in ("vitest", "jest"):
            configurations = (
                join(folder, f"{runner}.config.{end}") for end in ("js", "ts", "mjs", "mts", "cjs")
            )
            if re.search(rf'[" ]{runner}[" ]', text) or any(
                view.file(each) is not None for each in configurations
            ):
                return runner, folder
    return None


def _go(view: View, folder: str, paths: Sequence[str]) -> Iterator[_Command]:
    symbols = (each for path in paths for each in view.symbols(view.paths.slots[join(folder, path)]))
    tests = [each for each in symbols if _GO_TEST.fullmatch(each.name) and each.name != "TestMain"]
    names = list(dict.fromkeys(each.name for each in tests))
    # A test that is a method belongs to a suite, which a function in any file may run.
    can_select = 0 < len(names) <= _MOST_GO_NAMES and not any(each.container for each in tests)
    packages = dict.fromkeys(f"./{folder_of(path)}".rstrip("/") for path in paths)
    yield ["go", "test", *(["-run", f"^({'|'.join(names)})$"] if can_select else []), *packages], len(paths)


def _cargo(view: View, folder: str, paths: Sequence[str]) -> Iterator[_Command]:
    targets, modules = [], []
    for path in paths:
        top, *parts = path.removesuffix(".rs").removesuffix("/mod").split("/")
        is_target = len(parts) == 1 and not path.endswith("/mod.rs")
        if top == "tests" and (is_target or view.file(join(folder, top, *parts[:1], "main.rs")) is not None):
            targets.append(f"--test={parts[0]}")
        elif (
            top == "src"
            and parts
            and parts[0] not in ("lib", "main", "bin")
            and all(map(str.isidentifier, parts))
        ):
            modules.append("::".join([*parts, ""]))
        else:
            yield ["cargo", "test"], len(paths)
            return
    if modules:
        yield ["cargo", "test", "--", *modules], len(modules)
    if targets:
        yield ["cargo", "test", *dict.fromkeys(targets)], len(targets)


def _taking_paths(*program: str) -> Callable[[View, str, Sequence[str]], Iterator[_Command]]:
    def commands(view: View, folder: str, paths: Sequence[str]) -> Iterator[_Command]:
        # A runner would take `-x.py` for a flag, and `@x.py` for a file of flags.
        yield [*program, *("./" + path if path[0] in "-@" else path for path in paths)], len(paths)

    return commands


_COMMANDS = {
    "pytest": _taking_paths("pytest"),
    "go": _go,
    "cargo": _cargo,
    "jest": _taking_paths("npx", "jest", "--runTestsByPath"),
    "vitest": _taking_paths("npx", "vitest", "run"),
}
