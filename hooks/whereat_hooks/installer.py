"""Adds whereat's line to the hooks of one folder, and takes it back.

A shell hook gets the line just below its first, where no `exit` or `exec` can come before it. Any other hook
moves to a folder beside this one, and a hook of ours runs it from there.

`git lfs install` fails unless each of its hooks is missing, blank or its own, of which it reads only the
first 1,024 bytes. So where it is in use, our lines come after that many.
"""

import os
import re
import shlex
import shutil
from pathlib import Path

from whereat.protocol.errors import WhereatError
from whereat.protocol.replacing import replace_file
from whereat_hooks import script

HOOKS = ("post-checkout", "post-commit", "post-merge", "post-rewrite")

_SHEBANG = b"#!/bin/sh\n"
_MADE_BY_US = f": 'This file goes with `whereat hooks uninstall`.' {script.MARK}\n".encode()
_OUR_LINES = re.compile(rb"^.* %b\n" % re.escape(script.MARK.encode()), re.MULTILINE)
_SHELL = re.compile(rb"#! ?\S*/(?:env +(?:-S +)?)?(?:ba|da|k|z)?sh(?: .*)?\n")
# Such a script is read a second time by another language, in which our line would be an error.
_HANDS_ITSELF_OVER = re.compile(rb"\bexec\b.*\$\{?0")
_FIRST_LINE = re.compile(rb"(?:#!.*\n)?")

_LFS_HOOKS = ("post-checkout", "post-commit", "post-merge")
_LFS_SCRIPT = re.compile(rb'#!/bin/sh\ncommand -v git-lfs .*\ngit lfs [a-z-]+ "\$@"\n')
_UNREAD_BY_LFS = b" " * 1024
# Git runs a hook with no `#!` in sh. pre-commit would keep it and fail to, but replaces one with its mark.
_OVERWRITABLE = (
    ": 'Add nothing here: Git LFS and pre-commit (138fd403232d2ddd5efb44317e38bf03) may overwrite it.' "
    f"{script.MARK}\n"
).encode()


def status(folder: Path) -> dict[str, bool]:
    """For each hook, whether it runs whereat's line for this home."""
    line = os.fsencode(script.line())
    return {name: any(line in _text(file) for file in _versions(folder, name)) for name in HOOKS}


def install(folder: Path) -> None:
    missing = [
        folder / name
        for name, installed in status(folder).items()
        if not installed or _is_laid_out_for_others(folder / name)
    ]
    # A link to one of the other hooks runs that one's line.
    hooks = [hook for hook in missing if not _links_to_shell_hook(hook)]
    for hook in hooks:
        _remove_from(folder, hook.name)
    foreign = [hook for hook in hooks if os.path.lexists(hook) and not _takes_a_line(hook)]
    for hook in foreign:
        _check_movable(hook, foreign)
    for hook in hooks:
        if hook in foreign:
            _kept(folder).mkdir(exist_ok=True)
            hook.rename(_kept(folder) / hook.name)
        replace_file(str(hook), _with_line(hook), new_mode=0o755)
    if foreign:
        _link_neighbours(folder)


def uninstall(folder: Path) -> bool:
    """Put the hooks back as they were. Returns whether any had whereat's line."""
    changed = [_remove_from(folder, name) for name in HOOKS]
    if (kept := _kept(folder)).is_dir():
        for link in kept.iterdir():
            if link.is_symlink() and link.readlink() == Path("..", folder.name, link.name):
                link.unlink()
        if not any(kept.iterdir()):
            kept.rmdir()
    return any(changed)


def _is_laid_out_for_others(hook: Path) -> bool:
    """Whether the form of a hook depends on husky or Git LFS, either of which may have come since."""
    text = _text(hook)
    rest = _OUR_LINES.sub(b"", text)
    ours = _MADE_BY_US in text and rest in (_SHEBANG, b"")
    return not hook.is_symlink() and (ours or (rest != text and bool(_LFS_SCRIPT.fullmatch(rest))))


def _is_run_by_husky(folder: Path) -> bool:
    """Husky 9 gives each hook to `sh -e`, so it needs no `#!` and no execute bit."""
    return folder.name == ".husky" and (folder / "_/h").is_file()


def _kept(folder: Path) -> Path:
    """Hooks find their name and their repository from their own path, so both name and depth must stay."""
    return folder.with_name(folder.name + ".before-whereat")


def _link_neighbours(folder: Path) -> None:
    """Let a hook that has moved find the files that were beside it."""
    for neighbour in folder.iterdir():
        link = _kept(folder) / neighbour.name
        if neighbour.name not in HOOKS and neighbour.suffix != ".sample" and not os.path.lexists(link):
            link.symlink_to(Path("..", folder.name, neighbour.name))


def _versions(folder: Path, name: str) -> list[Path]:
    """pre-commit renames the hook that it finds, and runs it under that name."""
    return [folder / name, folder / f"{name}.legacy"]


def _text(file: Path) -> bytes:
    return file.read_bytes() if file.is_file() else b""


def _takes_a_line(hook: Path) -> bool:
    """Whether this is a live shell script, and no link to a file that may be tracked."""
    text = _text(hook)
    alone = hook.is_file() and not hook.is_symlink() and hook.stat().st_nlink == 1
    if _is_run_by_husky(hook.parent):
        return alone
    return bool(
        alone and os.access(hook, os.X_OK) and _SHELL.match(text) and not _HANDS_ITSELF_OVER.search(text)
    )


def _check_movable(hook: Path, moving: list[Path]) -> None:
    taken = _kept(hook.parent) / hook.name
    by_hand = f"Make the hook run this shell line: {script.line()}"
    if os.path.lexists(taken):
        raise WhereatError(
            "conflict", f"Cannot set {hook} aside: {taken} exists.", f"Remove that. Or: {by_hand}"
        )
    for other in hook.parent.iterdir():
        if other.is_symlink() and other not in moving and _target(other) == hook:
            raise WhereatError("conflict", f"Cannot set {hook} aside: {other.name} links to it.", by_hand)


def _links_to_shell_hook(hook: Path) -> bool:
    siblings = [hook.with_name(name) for name in HOOKS]
    return hook.is_symlink() and _target(hook) in siblings and _takes_a_line(_target(hook))


def _target(link: Path) -> Path:
    return Path(os.path.normpath(link.parent / link.readlink()))


def _with_line(hook: Path) -> bytes:
    line = os.fsencode(script.line()) + b"\n"
    if hook.exists():
        text = hook.read_bytes()
        if _LFS_SCRIPT.fullmatch(text):
            return text + _UNREAD_BY_LFS + _marked("lfs_status=$?") + line + _marked('exit "$lfs_status"')
        return _FIRST_LINE.sub(lambda shebang: shebang[0] + line, text, count=1)
    if os.path.lexists(_kept(hook.parent) / hook.name):
        theirs = '"${0%/*}"/../' + shlex.quote(f"{_kept(hook.parent).name}/{hook.name}")
        test, shell = ("-f", "sh -e ") if _is_run_by_husky(hook.parent) else ("-x", "")
        line += _marked(f'[ ! {test} {theirs} ] || exec {shell}{theirs} "$@"')
    elif hook.name in _LFS_HOOKS and hook.parent.name == "hooks" and shutil.which("git-lfs"):
        return _UNREAD_BY_LFS + _OVERWRITABLE + _MADE_BY_US + line
    return _SHEBANG + _MADE_BY_US + line


def _marked(command: str) -> bytes:
    return os.fsencode(f"{command} {script.MARK}\n")


def _remove_from(folder: Path, name: str) -> bool:
    # lefthook keeps the hook that it finds as `.old`, and puts that back when it is uninstalled.
    versions = [*_versions(folder, name), folder / f"{name}.old"]
    files = [file for file in versions if not file.is_symlink() and _OUR_LINES.search(_text(file))]
    for file in files:
        text, theirs = file.read_bytes(), _kept(folder) / name
        rest = _OUR_LINES.sub(b"", text)
        if _MADE_BY_US in text and os.path.lexists(theirs):
            if rest != _SHEBANG:
                raise WhereatError(
                    "conflict",
                    f"{file} has been edited.",
                    f"Move your lines from it to {theirs}, and try again.",
                )
            theirs.replace(file)
        elif _MADE_BY_US in text and rest in (_SHEBANG, b""):
            file.unlink()
        else:
            replace_file(str(file), _SHEBANG + rest if _OVERWRITABLE in text else rest)
    return bool(files)
