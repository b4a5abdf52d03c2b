"""Freezes a small home and an export in today's formats, for later releases to open."""

import json
import lzma
import tarfile
import tempfile
from pathlib import Path

from tests.harness import Daemon, Repo
from tests.pool.web import Web
from whereat.protocol import VERSION

HOMES = Path(__file__).with_name("homes")
EXPORTS = HOMES.with_name("exports")
CODE = {
    "shop/tax.py": 'def rate(country):\n    """The tax on a price."""\n    return 0.2\n',
    "shop/cart.py": "from shop.tax import rate\n\n\ndef total(price):\n    return price * (1 + rate('fr'))\n",
    "secret.txt": "left out by a setting\n",
}
NOTES = {"garden.md": "# Garden\n\nWater the tomatoes at dusk.\n"}
QUESTION = "does go have a ternary operator"


def freeze(scratch, web):
    with Daemon(scratch / "home", model=True) as daemon:
        pool = "".join(f"{key} = {json.dumps(value)}\n" for key, value in web.table("searxng").items())
        daemon.configure(f'exclude = ["secret.txt"]\n[pool]\n{pool}')
        shop, notes = (
            Repo(scratch / "shop", daemon).init().commit(CODE),
            Repo(scratch / "notes", daemon).write(NOTES),
        )
        for repo in (shop, notes):
            daemon.call("register", root=str(repo.path), collection=repo is notes)
            repo.call("index", wait="all")
        shop.call("calibrate")
        shop.call("log", target="rate")
        shop.call("log", query="the tax", wait_ms=60_000)
        shop.run("hooks", "install")
        daemon.call("web", question=QUESTION)
    with tarfile.open(HOMES / f"{VERSION}.tar.xz", "x:xz") as archive:
        for name in ("config.toml", "cache/repositories", "data"):
            archive.add(daemon.home / name, name, filter=lambda entry: None if ".sh" in entry.name else entry)


def freeze_export(scratch):
    with Daemon(scratch / "exporter", model=True) as daemon:
        repo = Repo(scratch / "exported", daemon).init().commit(CODE)
        repo.call("export", file=str(export := scratch / "shop.whereat"))
    with lzma.open(EXPORTS / f"{VERSION}.whereat.xz", "x") as frozen:
        frozen.write(export.read_bytes())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="frozen-", dir="/tmp") as folder, Web() as server:
        freeze(Path(folder), server)
        freeze_export(Path(folder))
