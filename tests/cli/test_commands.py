"""Each command, as a script would run it."""

import dataclasses
import json
import shlex

import pytest

from whereat.cli.main import main
from whereat.cli.table import COMMANDS
from whereat.protocol.requests import briefing, indexes, lookup, navigation, search

DEFINITION = "shop/tax.py:1:5: def tax_rate(country):"
CALL = "shop/cart.py:6:40:         return sum(self.prices) * (1 + tax_rate(country))"


@pytest.mark.parametrize(
    ("command", "first_lines"),
    [
        ("search tax_rate", [DEFINITION]),
        ("search hash a password --scope code", ["shop/accounts.py:4:5: def digest_secret(password, salt):"]),
        ("symbols GB -k class", ["shop/cart.py:9:7: class GiftBasket(Basket):"]),
        ("symbols redeem --branch coupons", ["shop/coupons.py:4:5: def redeem_coupon(code):"]),
        ("def tax_rate", [DEFINITION]),
        ("def shop/cart.py:6:42", [DEFINITION]),
        ("refs shop/tax.py:1:5 --offset 1", [CALL]),
        ("hierarchy subtypes Basket", ["shop/cart.py:9:7: class GiftBasket(Basket):"]),
        ("callers tax_rate -n1", ["shop/cart.py:5:9:     def total(self, country):"]),
        ("callees Basket.total", [DEFINITION]),
        ("files tax", ["shop/tax.py", "tests/test_tax.py"]),
        ("files cpn -b coupons shop", ["shop/coupons.py"]),
        ("files --lang md", ["docs/gdpr.md", "docs/guide.md"]),
        ("grep -Fiw 'TAX_RATE' -g shop/tax.py", [DEFINITION]),
        (
            "grep -F '(1 +' -B1",
            ["shop/cart.py-5-     def total(self, country):", CALL.replace(":40:", ":35:")],
        ),
        ("ast 'tax_rate($X)' --lang python", [CALL]),
        ("outline shop/tax.py", [DEFINITION]),
        ("get shop/cart.py:4-5", ["class Basket:", "    def total(self, country):"]),
        ("get shop/coupons.py -b coupons", ["import re"]),
        ("status shop/tax.py", ["path      shop/tax.py", "indexed   yes", "language  python"]),
        ("context change tax_rate", ["shop/tax.py:1:1: [definitions] tax_rate", "def tax_rate(country):"]),
    ],
)
def test_prints(shop, command, first_lines):
    done = shop.run(*shlex.split(command))

    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines()[: len(first_lines)] == first_lines


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("symbols redeem_coupon --all-branches", "def redeem_coupon(code):  [coupons"),
        ("index", "python 4"),
        ("status -b coupons", "python 5"),
        ("branches", "* main"),
        ("map", "shop/tax.py:1"),
        ("calibrate", "threshold"),
        ("daemon status", "protocol  1"),
        ("daemon socket", ".sock"),
    ],
)
def test_shows(shop, command, shown):
    done = shop.run(*shlex.split(command))

    assert done.returncode == 0, done.stderr
    assert shown in done.stdout


@pytest.mark.parametrize(
    "command", ["symbols zzzzzz", "grep zzz", "def zzz", "files zzz", "search zzz", "status .git/config"]
)
def test_exits_1_when_nothing_is_found(shop, command):
    assert shop.run(*command.split()).returncode == 1


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("serch x", "Did you mean `whereat search`?"),
        ("search", "See `whereat search --help`."),
        ("daemon", "See `whereat daemon --help`."),
        ("search x --branch nope", "nope"),
        ("search x -n 0", "limit"),
        ("search x -n 99999999999999999999999", "too large"),
        ("grep (", "hint: "),
        ("grep tax shop --nope web", "unrecognized arguments: --nope"),
        ("def tax_rate Basket", "unrecognized arguments: Basket"),
        ("impact tax_rat", "Did you mean `tax_rate`"),
        ("deps tax.py", "Did you mean `shop/tax.py`?"),
        ("get ../../etc/passwd", "not an indexed file"),
        ("get shop/tax.py:3-2", "before line 3"),
        ("-C /nonexistent status", "Cannot enter /nonexistent"),
        ("index --wait all", "model"),
    ],
)
def test_exits_2_with_a_remedy(shop, command, said):
    done = shop.run(*command.split())

    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("error: ")
    assert said in done.stderr


@pytest.mark.parametrize("command", ["def", "refs", "callers", "callees", "hierarchy subtypes"])
def test_an_unknown_name_gets_near_names_and_no_hits(shop, command):
    done = shop.run(*command.split(), "digest_secert")

    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("note: Nothing found. Did you mean `digest_secret`?\n")


def test_json_is_the_sockets_result_wherever_the_flags_stand(shop):
    result = shop.call("symbols", query="tax_rate")

    for arguments in (["--json", "-C", shop.path, "symbols"], ["symbols", f"-C{shop.path}", "--json"]):
        assert json.loads(shop.run(*arguments, "tax_rate", cwd="/").stdout) == result
    assert json.loads(shop.run("get", "nope", "--json").stdout)["error"]["code"] == "not_found"


def test_paths_are_relative_to_the_current_folder_even_through_a_link(shop, tmp_path):
    (tmp_path / "link").symlink_to(shop.path)

    assert shop.run("def", "cart.py:6:42", cwd=shop.path / "shop").stdout.startswith("tax.py:1:5:")
    assert shop.run("outline", tmp_path / "link/shop/tax.py", "-C", "web").stdout.startswith(
        "../shop/tax.py:1:5:"
    )


def test_names_repositories_and_collections(new_daemon, new_repo, tmp_path):
    repo = new_repo({"a.py": "needle = 1\n"}, daemon=new_daemon())
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/n.md").write_text("a needle\n")

    assert repo.run("repo", "add", "--name", "code").stdout == f"Added code: {repo.path}\n"
    repo.run("collection", "add", "../notes")

    assert repo.run("collection", "list").stdout == f"notes  {tmp_path}/notes\n"
    assert repo.run("grep", "needle", "--in", "notes").stdout == "../notes/n.md:1:3: a needle\n"
    assert len(repo.run("grep", "needle", "--everywhere").stdout.splitlines()) == 2
    assert repo.run("repo", "remove", "notes").returncode == 2
    assert repo.run("repo", "remove", "code").returncode == 0
    assert repo.run("repo", "list").stdout == ""


def test_starts_and_stops_the_daemon(new_daemon):
    daemon = new_daemon()

    assert daemon.run("daemon", "status").returncode == 1
    assert json.loads(daemon.run("daemon", "start", "--json").stdout)["pid"] == daemon.pid
    assert daemon.run("daemon", "stop").stdout == "The daemon has stopped.\n"
    assert daemon.run("daemon", "status").returncode == 1


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])

    assert f"usage: whereat {command} [-h] [-C DIR] [--json]" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("command", "kind", "otherwise"),
    [
        ("search", search.SearchRequest, {"query"}),
        ("symbols", lookup.SymbolsRequest, {"query"}),
        ("grep", lookup.GrepRequest, {"pattern", "regex", "within"}),
        ("files", lookup.FindFilesRequest, {"query"}),
        ("ast", lookup.AstRequest, {"pattern"}),
        ("refs", navigation.ReferencesRequest, {"name", "path", "line", "column"}),
        ("hierarchy", navigation.HierarchyRequest, {"name", "path", "line", "column", "direction"}),
        ("index", indexes.IndexRequest, set()),
        ("context", briefing.ContextRequest, {"task", "mask_secrets"}),
    ],
)
def test_every_parameter_of_the_socket_has_a_flag(command, kind, otherwise, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])

    shown = capsys.readouterr().out
    set_by_the_command = {"root", "libraries", "python_environment"}
    for_editors = {"trust_watcher"}
    names = {field.name for field in dataclasses.fields(kind)} - otherwise - set_by_the_command - for_editors
    assert [name for name in names if "--" + name.rstrip("_").replace("_", "-") not in shown] == []


def test_calls_that_are_joined_left_out_or_guessed_are_said(new_repo):
    code = "class A:\n def put(s): ...\nclass B:\n def put(s): ...\n"
    code += "def f(a: A, x):\n a.put(), a.put()\n x.put()\n"
    repo = new_repo({"a.py": code})
    notes = repo.run("callers", "A.put").stderr
    assert "2 calls are shown as 1 function" in notes and "left out: 1." in notes
    assert "a guess" in repo.run("def", "a.py:7:4").stderr
    assert "a guess" in repo.run("refs", "a.py:7:4").stderr
    assert repo.run("def", "a.py:6:4").stderr == ""
