"""One gateway on SQLite for most tests. Each test has a namespace of its own there."""

import itertools
from types import SimpleNamespace

import pytest

from tests.e2e.vscode import chromium
from tests.gateway.node import Gateway
from tests.harness import Repo
from tests.pool.web import Web

SHOP = """
    #- shop/tax.py
    def tax_rate(country):
        \"\"\"The value added tax of a country.\"\"\"
        return 0.2
    #- shop/cart.py
    from shop.tax import tax_rate

    def total(prices):
        return sum(prices) * (1 + tax_rate("uk"))
    #- README.md
    # The shop
"""

_numbers = itertools.count()


@pytest.fixture(scope="session")
def providers():
    with Web() as web:
        yield web


@pytest.fixture(scope="session")
def gateway(tmp_path_factory, providers):
    home = tmp_path_factory.mktemp("gateway")
    with Gateway(home, providers.table("searxng"), poll_seconds=3600, per_minute=0, per_day=0) as made:
        yield made.start()


@pytest.fixture
def namespace():
    return f"team{next(_numbers)}"


@pytest.fixture
def key(gateway, namespace):
    return gateway.key(namespace)


@pytest.fixture
def origin(tmp_path, gateway):
    return Repo(tmp_path / "origin", gateway).init().commit(SHOP)


@pytest.fixture(scope="session")
def acme(tmp_path_factory, gateway):
    """A namespace with one repository, `acme/shop`, that no test changes."""
    repo = Repo(tmp_path_factory.mktemp("acme"), gateway).init().commit(SHOP)
    repo.git("switch", "-c", "sale")
    repo.commit({"shop/sale.py": "def discount(): ...\n"}).git("switch", "main")
    connected = gateway.add(repo, "acme", "acme/shop")
    key, admin = gateway.key("acme"), gateway.key("acme", "--admin")
    gateway.wait_for(key, "acme/shop", repo)
    return SimpleNamespace(repo=repo, key=key, admin=admin, **connected)


@pytest.fixture(scope="module")
def tab():
    """One for a module's tests, since a new window costs more than most of them do."""
    with chromium() as browser, browser.new_page() as page:
        yield page


@pytest.fixture
def page(tab):
    """It must load nothing from elsewhere, keep to the content policy, and have no error in its script."""
    tab.goto("about:blank")
    tab.context.clear_cookies()
    tab.set_viewport_size({"width": 1100, "height": 700})
    tab.emulate_media(color_scheme="light")
    requests, complaints = [], []
    listeners = {
        "request": lambda request: requests.append(request.url),
        "console": lambda line: "Security Policy" in line.text and complaints.append(line.text),
        "pageerror": lambda error: complaints.append(error),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert len({url.split("/")[2] for url in requests}) == 1 and not complaints
