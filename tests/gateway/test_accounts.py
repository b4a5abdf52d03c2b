"""Keys, limits, usage, pools, provider keys, citation links and sign-up."""

import itertools
import re
import sqlite3
import ssl
import subprocess
import time
from urllib.parse import quote

import pytest

from tests.gateway.node import Gateway, bearer
from tests.gateway.outside import MAIL_LOGIN, Mail
from tests.pool.test_storage import entry
from tests.pool.web import KEYS, PAGES
from whereat.pool.sqlite import SqliteStore

SIGNING_KEY = "a key for signing links"


def test_a_key_is_printed_alone_and_stored_only_as_a_digest(gateway, namespace):
    printed = gateway.run("gateway", "key", "create", "--namespace", namespace).stdout
    assert re.fullmatch(r"wat_\w+\n", printed)
    assert gateway.ask(printed.strip(), "repositories") == {"results": []}
    assert printed.strip().rpartition("_")[2].encode() not in gateway.stored_bytes()


@pytest.mark.parametrize(
    ("option", "code"), [("--per-minute", "rate_limited"), ("--per-day", "quota_exceeded")]
)
def test_a_limit_stops_one_key_and_usage_counts_what_was_served(gateway, namespace, key, option, code):
    limited = gateway.key(namespace, option, 2)
    # A period may end among them.
    responses = [gateway.post(limited, "web_stats") for _ in range(5)]
    refused = [each for each in responses if each.status_code == 429]
    assert [each.status_code for each in responses[:2]] == [200, 200]
    assert refused[0].json()["error"]["code"] == code and int(refused[0].headers["Retry-After"]) > 0
    usage = gateway.command("usage", "--namespace", namespace)["results"]
    assert sum(row["requests"] for row in usage) == 5 - len(refused)
    assert gateway.post(key, "web_stats").status_code == 200


def test_a_key_expires(gateway, namespace):
    key = gateway.key(namespace, "--days", 1)
    assert gateway.post(key, "web_stats").status_code == 200
    with sqlite3.connect(gateway.home / "data/gateway/gateway.db") as database:
        database.execute("UPDATE keys SET expires_at = expires_at - 86400 WHERE namespace = ?", (namespace,))
    assert gateway.post(key, "web_stats").status_code == 401


def test_an_admin_cannot_issue_more_than_its_own_limits(gateway, namespace):
    admin = gateway.key(namespace, "--admin", "--per-day", 50, "--days", 3)
    gateway.http.post("/admin/keys", data={"per_day": "0", "per_minute": "7"}, headers=bearer(admin))
    own, issued = gateway.command("key", "list", "--namespace", namespace)["results"]
    assert (issued["per_day"], issued["per_minute"], issued["expires_at"]) == (50, 7, own["expires_at"])


@pytest.mark.parametrize(
    "arguments",
    [
        ["key", "create", "--namespace", "../x"],
        ["key", "create", "--per-day", "-1"],
        ["key", "revoke", "none"],
        ["repo", "add", "ext::true"],
        ["repo", "remove", "none"],
        ["namespace", "set", "x", "--provider-key", "other"],
        ["pool", "import", __file__],
        ["run", "--port", "70000"],
        ["run", "--port", "0", "--tls-cert", __file__],
    ],
)
def test_a_bad_command_gets_a_remedy(gateway, arguments):
    error = gateway.command(*arguments)["error"]
    assert error["code"] != "internal" and error["hint"]


def test_a_second_gateway_in_one_home_is_refused(gateway):
    assert gateway.command("run", "--port", 0)["error"]["code"] == "already_running"


def test_namespaces_share_the_common_pool_unless_they_have_their_own(gateway, acme, key, namespace):
    gateway.ask(acme.key, "web", question="What is a closure?")
    assert gateway.ask(key, "web", question="what is a closure")["match"] == "exact"
    gateway.command("namespace", "set", namespace, "--pool", "own")
    assert gateway.ask(key, "web", question="What is a closure?")["match"] is None
    private = gateway.ask(key, "web", question="What is our secret plan?")["entry"]
    assert gateway.ask(key, "web_stats")["entries"] == 2
    assert "secret plan" not in gateway.post(acme.key, "web_list").text
    assert gateway.post(acme.key, "web_entry", entry=private).status_code == 404
    assert gateway.command("pool", "forget", private, "--namespace", namespace) == {"forgotten": 1}


def test_a_removed_namespace_leaves_nothing_to_the_next_of_its_name(gateway, acme, key, namespace):
    gateway.command("namespace", "set", namespace, "--pool", "own")
    gateway.add(acme.repo, namespace, "shop")
    gateway.ask(key, "web", question="What is a tombstone?")
    gateway.command("namespace", "remove", namespace)
    assert gateway.post(key, "web_stats").status_code == 401
    gateway.command("namespace", "set", namespace, "--pool", "own")
    heir = gateway.key(namespace)
    assert gateway.ask(heir, "web_list")["results"] == gateway.ask(heir, "repositories")["results"] == []


def test_a_namespaces_own_provider_key_is_encrypted_and_is_the_only_one_spent(
    gateway, key, namespace, providers
):
    gateway.command("namespace", "set", namespace, "--provider-key", "tavily", stdin=KEYS["tavily"] + "\n")
    assert gateway.ask(key, "web", question="What is a thunk?")["provider"] == "tavily"
    assert KEYS["tavily"].encode() not in gateway.stored_bytes()
    gateway.command("namespace", "set", namespace, "--provider-key", "tavily", stdin="wrong")
    refused = gateway.post(key, "web", question="What is a trampoline?")
    assert (refused.status_code, "HTTP 401" in refused.text) == (503, True)
    assert providers.calls[-2:] == ["tavily", "tavily"]


def test_with_no_provider_the_pool_is_off_and_has_no_tools(gateway, key, providers):
    with gateway.settings(pool=providers.table()), gateway.agent(key) as agent:
        assert "web_search" not in agent.tools()
        refused = gateway.post(key, "web", question="Why?")
    assert refused.json()["error"]["code"] == "pool_off" and str(gateway.home) not in refused.text


def test_a_sqlite_pool_is_brought_over_once(gateway, key, tmp_path):
    store = SqliteStore(str(tmp_path / "pool.db"))
    store.put([entry("What is a fibre?", time.time())])
    store.close()
    assert gateway.command("pool", "import", tmp_path / "pool.db") == {"imported": 1, "skipped": 0}
    assert gateway.command("pool", "import", tmp_path / "pool.db") == {"imported": 0, "skipped": 1}
    assert gateway.ask(key, "web", question="What is a fibre?")["match"] == "exact"


def test_entries_are_public_only_where_the_operator_says_so(gateway, key):
    page = "/pool/" + gateway.ask(key, "web", question="What is a lens?")["entry"]
    assert gateway.http.get(page).status_code == 401
    with gateway.settings(public_pool=True):
        assert "What is a lens?" in gateway.http.get(page).text
        assert "What is a lens?" in gateway.http.get("/pool").text
        assert gateway.http.get("/repositories").status_code == 401


def test_a_citation_link_leads_only_where_it_was_signed_for_and_its_click_counts(gateway, key):
    def sources():
        return gateway.ask(key, "web", question="What is a functor?")["sources"]

    assert [source["url"] for source in sources()] == [page[1] for page in PAGES]
    with gateway.settings(signing_key=SIGNING_KEY):
        first, second = sources()
        assert (
            second["url"].startswith(gateway.url + "/r/example.net/") and "(example.net)" in second["title"]
        )
        followed = gateway.http.get(second["url"] + "?url=x", headers={"User-Agent": "a-reader"})
        assert (followed.status_code, followed.headers["Location"]) == (302, PAGES[1][1])
        assert sources() == [second, first]
        spliced = first["url"].rpartition(".")[0] + "." + second["url"].rpartition(".")[2]
        for link in (
            spliced,
            first["url"].replace("example.org", "example.com"),
            first["url"][:-1],
            "/r/é/é",
        ):
            assert gateway.http.get(link).status_code == 404
    assert gateway.http.get(first["url"]).status_code == 404
    with sqlite3.connect(gateway.home / "data/gateway/pools/_common.db") as database:
        [(_, source, host, _)] = database.execute("SELECT * FROM clicks")
    assert (source, host) == (PAGES[1][1], "example.net")
    assert b"a-reader" not in gateway.stored_bytes()


OFFER = {"signup_terms": "Be kind.", "mail_from": "Keys <keys@example.com>", "evaluation_per_day": 3}


def sign_up(gateway, address, accept="on"):
    return gateway.http.post("/signup", data={"email": address, "accept": accept}).status_code


def test_sign_up_mails_one_metered_key_to_a_mailbox_and_again_if_it_is_lost(gateway, acme):
    with Mail() as mail, gateway.settings(smtp_url=f"smtp://{mail.address}", signups_per_day=5, **OFFER):
        assert sign_up(gateway, "a@example.com", accept="") == 400
        assert sign_up(gateway, "a@example.com\nBcc: b@example.com") == 400
        mail.refusing = True
        assert {sign_up(gateway, "a@example.com") for _ in range(6)} == {503}
        mail.refusing = False
        assert sign_up(gateway, "a@example.com") == sign_up(gateway, "A+2@example.com") == 200
        mail.refusing = True
        assert sign_up(gateway, "a@example.com") == 503
        mail.refusing = False
        lost, key = (letter.get_content().split()[0] for letter in mail.letters)
        assert gateway.post(lost, "web_stats").status_code == 401
        asked = [("status", {"repository": "acme/shop"}), ("web_list", {}), *[("web_stats", {})] * 2]
        statuses = [gateway.post(key, method, **params).status_code for method, params in asked]
        assert statuses == [404, 403, 200, 429]
        assert (sign_up(gateway, "a@example.com"), len(mail.letters)) == (200, 2)
        assert [sign_up(gateway, f"{name}@example.com") for name in "bbbc"] == [200, 200, 200, 429]
        with gateway.settings(smtp_url=f"smtp://{mail.address}", **OFFER):
            assert (sign_up(gateway, "b@example.com"), len(mail.letters)) == (200, 5)
    assert mail.letters[0]["To"] == "a@example.com" and "Be kind." in mail.letters[0].get_content()
    names = {letter["Message-ID"] for letter in mail.letters}
    assert len(names) == 5 and all(name.endswith("@example.com>") for name in names)


def certify(folder, name):
    certificate, private = folder / f"{name}.pem", folder / f"{name}.key"
    request = (
        f"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN={name} -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(
        [*request.split(), "-out", certificate, "-keyout", private], check=True, capture_output=True
    )
    return certificate, private


def test_mail_goes_over_tls_with_a_password_and_only_to_a_trusted_server(tmp_path, providers):
    trusted, stranger = certify(tmp_path, "trusted"), certify(tmp_path, "stranger")
    login = ":".join(quote(part, safe="") for part in MAIL_LOGIN)
    tries = [(stranger, login, 503), (trusted, "keys:wrong", 503), (trusted, login, 200)]
    with Gateway(
        tmp_path / "home", providers.table(), variables={"SSL_CERT_FILE": str(trusted[0])}
    ) as gateway:
        gateway.start()
        for scheme, (files, user, status) in itertools.product(("smtps", "smtp+starttls"), tries):
            (tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(*files)
            with (
                Mail(scheme, tls) as mail,
                gateway.settings(smtp_url=f"{scheme}://{user}@{mail.address}", **OFFER),
            ):
                assert (sign_up(gateway, "a@example.com"), len(mail.letters)) == (status, status == 200)


def test_tls_by_certificate_files_and_a_clean_stop(tmp_path, providers):
    certificate, private = certify(tmp_path, "test")
    with Gateway(tmp_path / "home", providers.table()) as gateway:
        trust = ssl.create_default_context(cafile=certificate)
        gateway.start("--tls-cert", certificate, "--tls-key", private, verify=trust)
        cookie = gateway.http.post("/login", data={"key": gateway.key("a")}).headers["Set-Cookie"]
        assert gateway.url.startswith("https://") and "Secure" in cookie and "HttpOnly" in cookie
    assert gateway.process.returncode == 0
