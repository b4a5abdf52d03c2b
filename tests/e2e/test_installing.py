"""whereat runs when it is installed outside its checkout, from a wheel and from a git URL."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.harness import Repo

CHECKOUT = Path(__file__).parents[2]


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *map(str, arguments)], check=True)


@pytest.fixture
def source(tmp_path, daemon):
    """The checkout as it is now, as a repository of its own."""
    copy = Repo(tmp_path / "source", daemon).init()
    for name in ("daemon", "lsp", "hooks", "docs", "editors"):
        shutil.copytree(CHECKOUT / name, copy.path / name, ignore=shutil.ignore_patterns("node_modules"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(CHECKOUT / name, copy.path)
    return copy.commit().path


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_copy_searches(way, source, tmp_path, new_daemon, new_repo):
    package = f"git+file://{source}"
    if way == "wheel":
        uv("build", "--wheel", "--out-dir", tmp_path / "dist", source)
        (package,) = (tmp_path / "dist").glob("*.whl")
    uv("venv", "--python", sys.executable, tmp_path / "env")
    uv(
        "pip",
        "install",
        "--python",
        tmp_path / "env",
        "--constraint",
        CHECKOUT / "requirements.lock",
        package,
    )
    shutil.rmtree(source)
    repo = new_repo(
        {"auth.py": "def hash_password(raw): ...\n", "b.go": "package b\nfunc Draw() {}\n"}, new_daemon()
    )
    environment = {name: value for name, value in repo.daemon.env.items() if name != "PYTHONPATH"}

    def whereat(*arguments):
        command = [tmp_path / "env/bin/whereat", *arguments]
        return subprocess.check_output(
            command, cwd=repo.path, env=environment | {"HOME": str(tmp_path)}, text=True
        )

    assert whereat("search", "where are passwords hashed").startswith("auth.py:1:")
    assert whereat("symbols", "Draw") == "b.go:2:6: func Draw() {}\n"
    whereat("hooks", "install")
    assert os.access(repo.path / ".git/hooks/post-checkout", os.X_OK)
    (packages,) = (tmp_path / "env").glob("lib/*/site-packages")
    shipped = ["whereat/manual/search.md", "whereat_lsp/editors/nvim/lua", "whereat_lsp/editors/vscode/src"]
    assert [name for name in shipped if not (packages / name).exists()] == []
