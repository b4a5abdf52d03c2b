"""Has pip, npm and pnpm install packages that a test has written, with no network."""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import venv
import zipfile

import pytest

from tests.harness import split_files


def wheel(folder, name, version, files, readme=""):
    stem = f"{name.replace('-', '_')}-{version}"
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n\n{readme}\n"
    files = split_files(files) | {
        f"{stem}.dist-info/METADATA": metadata,
        f"{stem}.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    record = f"{stem}.dist-info/RECORD"
    with zipfile.ZipFile(path := folder / f"{stem}-py3-none-any.whl", "w") as archive:
        for inner, text in (files | {record: "".join(f"{each},,\n" for each in [*files, record])}).items():
            archive.writestr(inner, text)
    return path


def pip_install(environment, *wheels):
    """Returns the environment's `site-packages`."""
    if not environment.exists():
        venv.create(environment, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", environment / "bin/python", "--disable-pip-version-check"]
    subprocess.run([*pip, "install", "-q", "--no-index", "--no-compile", *wheels], check=True)
    return next(environment.glob("lib/*/site-packages"))


def tarball(folder, name, version, files, **manifest):
    """Returns what a package.json says to depend on it."""
    files = split_files(files) | {"package.json": json.dumps({"name": name, "version": version, **manifest})}
    with tarfile.open(
        path := folder / f"{name.replace('/', '-')}-{version}.tgz".lstrip("@"), "w:gz"
    ) as archive:
        for inner, text in files.items():
            member = tarfile.TarInfo(f"package/{inner}")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return f"file:{path}"


def node_install(manager, folder, cache):
    program = shutil.which(os.environ.get(manager.upper(), manager))
    if not program:
        assert not os.environ.get("CI"), f"{manager} is missing"
        pytest.skip(f"needs {manager}")
    own = (
        ["--no-audit", "--cache", cache]
        if manager == "npm"
        else ["--store-dir", cache, "--no-frozen-lockfile"]
    )
    environment = os.environ | {"npm_config_update_notifier": "false"}
    subprocess.run(
        [program, "install", "--offline", "--ignore-scripts", *own], cwd=folder, check=True, env=environment
    )


def place(repo, path, marked):
    """The place of the `^` in a piece of a file's text."""
    text = (repo.path / path).read_text()
    before = text[: text.index(marked.replace("^", "")) + marked.index("^")]
    return {"path": str(path), "line": before.count("\n") + 1, "column": len(before) - before.rfind("\n")}


def landing(repo, path, marked, **params):
    """Where `definition` leads from a place: each hit as `library version path:line`."""
    hits = repo.hits("definition", **place(repo, path, marked), **{"libraries": True} | params)
    return [" ".join([*hit.get("library", {}).values(), f"{hit['path']}:{hit['line']}"]) for hit in hits]
