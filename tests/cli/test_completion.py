"""The scripts of `whereat completion`, in real shells."""

import contextlib
import os
import pty
import shutil
import subprocess

import pytest

from tests.harness import wait_until

SHELLS = {
    "bash": (["bash", "--norc", "-i"], "source $HOME/_whereat"),
    "zsh": (["zsh", "-f", "-i"], "fpath=($HOME $fpath); autoload compinit; compinit -u"),
    "fish": (["fish", "--no-config", "-i"], "source $HOME/_whereat"),
}
COMPLETED = {
    "hiera\t": "hierarchy",
    "hierarchy subt\t": "hierarchy subtypes",
    "--json daemon soc\t": "--json daemon socket",
    "search --sco\t do\t": "search --scope docs",
    "grep --files-w\t": "grep --files-with-matches",
    "grep -i tax shop/ca\t": "grep -i tax shop/cart.py",
    "grep tax web shop/ta\t": "grep tax web shop/tax.py",
    "search two words --expl\t": "search two words --explain",
    "map -b odd\t": "map -b odd$(false)",
    "outline web/pr\t": "outline web/price.ts",
    "def tax_rate --branch cou\t": "def tax_rate --branch coupons",
}


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_options_paths_and_branches(shop, tmp_path, shell):
    if not shutil.which(shell):
        pytest.skip(f"needs {shell}")
    shop.git("branch", "-f", "odd$(false)")
    (tmp_path / "_whereat").write_text(shop.run("completion", shell).stdout)
    # What the shell runs after completing only writes its arguments down.
    (program := tmp_path / "whereat").write_text('#!/bin/sh\necho "$@" >>"$HOME/ran"\n')
    program.chmod(0o755)
    (ran := tmp_path / "ran").touch()
    command, loading = SHELLS[shell]
    environment = {"HOME": str(tmp_path), "PATH": f"{tmp_path}:{os.environ['PATH']}", "TERM": "dumb"}
    ours, theirs = pty.openpty()
    os.set_blocking(ours, False)

    def has_run(count):
        with contextlib.suppress(BlockingIOError):
            os.read(ours, 65536)
        return ran.read_text().count("\n") == count

    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen(
        command,
        cwd=shop.path,
        env=environment,
        preexec_fn=lambda: os.login_tty(0),
        **streams,
    ) as process:
        try:
            for count, typed in enumerate([f"loaded; {loading}", *COMPLETED], 1):
                os.write(ours, f"whereat {typed}\n".encode())
                wait_until(lambda count=count: has_run(count), 30)
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)

    assert ran.read_text().splitlines()[1:] == list(COMPLETED.values())
