"""The plug-in, as `whereat setup nvim` installs it, in real Neovim with its built-in client."""

import contextlib
import os
import signal
import subprocess

import psutil
import pytest

from tests.e2e.neovim import Neovim
from tests.e2e.programs import program, user_environment
from tests.e2e.recorder import Recorder
from tests.harness import has_exited, wait_until
from tests.lsp import shortfalls
from tests.shop import ABOUT_PRIVACY, ABOUT_REFUNDS, REFUNDS_LINE, make_shop

NEWEST = ("nvim-0.12", "nvim")
every_version = pytest.mark.parametrize("names", [("nvim-0.10",), ("nvim-0.11",), NEWEST], ids=lambda n: n[0])
USES = [("cart.py", 1, 22), ("cart.py", 6, 40), ("test_tax.py", 1, 22), ("test_tax.py", 5, 12)]


@pytest.fixture
def names():
    return NEWEST


@pytest.fixture
def start(names, tmp_path):
    with contextlib.ExitStack() as editors:

        def start_in(repo, init=""):
            nvim, env = program(*names), user_environment(repo.daemon, tmp_path / "home")
            assert repo.run("setup", "nvim", env=env).returncode == 0
            (config := tmp_path / "home/.config/nvim").mkdir(parents=True)
            (config / "init.lua").write_text(init)
            return editors.enter_context(Neovim(nvim, repo.path, env))

        yield start_in


@pytest.fixture(scope="module")
def shop(tmp_path_factory, model_daemon):
    return make_shop(tmp_path_factory.mktemp("work") / "shop", model_daemon)


def symbols(nvim, query):
    return nvim.quickfix(f"lua vim.lsp.buf.workspace_symbol({query!r})")


def places(items):
    return sorted(item[:3] for item in items)


def test_neovims_own_commands_find_symbols_references_and_docs(start, shop):
    nvim = start(shop)
    nvim.edit("shop/tax.py", 1, 5)
    assert symbols(nvim, "formatP")[0][:3] == ("price.ts", 1, 17)
    assert places(nvim.quickfix("lua vim.lsp.buf.references({ includeDeclaration = false })")) == USES
    assert symbols(nvim, "?where are passwords hashed")[0][0] == "accounts.py"
    assert symbols(nvim, "??" + ABOUT_REFUNDS)[0][:2] == ("guide.md", REFUNDS_LINE)
    assert symbols(nvim, "??" + ABOUT_PRIVACY)[0][0] == "gdpr.md"


@every_version
def test_our_commands(start, shop):
    nvim = start(shop)
    nvim.command(f"Whereat docs {ABOUT_REFUNDS}")
    assert "Refunds" in nvim.choose()[0]
    assert nvim.cursor() == ("guide.md", REFUNDS_LINE)

    assert nvim.quickfix("Whereat! code hash a password")[0][0] == "accounts.py"
    nvim.command("Whereat symbols GiftB")
    nvim.choose()
    assert nvim.cursor() == ("cart.py", 9)
    assert places(nvim.quickfix("Whereat refs tax_rate")) == USES

    nvim.command("Whereat status")
    assert "on main: 7 files" in nvim.until("notices[1]")
    assert nvim.api.funcs.getcompletion("Whereat s", "cmdline") == ["search", "status", "symbols"]
    assert nvim.api.funcs.getcompletion("Whereat branch or", "cmdline") == ["origin/coupons"]

    nvim.lua("vim.ui.input = function(_, go_on) go_on('redeem a coupon') end")
    nvim.command("Whereat branch")
    nvim.choose("origin/coupons")
    nvim.choose("redeem_coupon")
    buffer = nvim.api.current.buffer
    assert buffer.name.startswith("whereat://") and buffer.name.endswith("/shop/coupons.py")
    assert buffer[3] == "def redeem_coupon(code):"
    assert buffer.options["filetype"] == "python"
    assert buffer.options["readonly"] and not buffer.options["modifiable"]
    assert nvim.quickfix("lua vim.lsp.buf.document_symbol({ loclist = false })")[0][:2] == ("coupons.py", 4)
    nvim.command("Whereat branch coupons GiftBasket")
    nvim.choose("GiftBasket  shop/cart.py")
    nvim.command("call cursor(6, 42) | lua vim.lsp.buf.definition()")
    wait_until(lambda: nvim.cursor() == ("tax.py", 1))
    assert nvim.api.current.buffer.name.startswith("whereat://")
    nvim.command("Whereat branch coupons tax_rate")
    nvim.choose("tax_rate  shop/tax.py")
    assert places(nvim.quickfix("Whereat refs")) == USES

    nvim.edit("shop/cart.py")
    for command in ("edit", "call setline(1, 'def typed(): ...') | edit!"):
        nvim.command(command)
        nvim.until("#vim.lsp.get_clients({ bufnr = 0 }) == 1")
    assert places(nvim.quickfix("Whereat refs tax_rate")) == USES

    nvim.command("checkhealth whereat")
    report = wait_until(lambda: "by meaning uses" in (text := "\n".join(nvim.api.current.buffer)) and text)
    assert "ERROR" not in report and "WARNING" not in report
    nvim.command("help :Whereat")
    assert nvim.cursor()[0] == "whereat.txt"


def test_the_history_of_a_symbol_opens_a_diff(start, new_repo):
    repo = new_repo().commit({"tax.py": "def rate():\n    return 1\n"}, "Add the rate")
    repo.commit({"tax.py": "import os\n\ndef rate():\n    return 2\n"}, "Raise it 100%{x}")
    nvim = start(repo)
    nvim.edit("tax.py", 4, 5)

    for command in ("Whereat history", "Whereat history rate", "3,4Whereat history"):
        nvim.command(command)
        offered = nvim.choose()

        windows = nvim.api.current.tabpage.windows
        assert [offer.split("  ")[1] for offer in offered] == ["Raise it 100%{x}", "Add the rate"]
        assert [window.buffer[-1] for window in windows] == ["    return 1", "    return 2"]
        assert all(w.options["diff"] and w.buffer.options["filetype"] == "python" for w in windows)
        bar = nvim.api.api.eval_statusline(windows[1].options["winbar"], {"maxwidth": 200})["str"]
        assert bar.endswith("tax.py  Raise it 100%{x}")
        nvim.command("normal q")
        assert nvim.cursor() == ("tax.py", 4) and not nvim.api.current.window.options["diff"]


@every_version
def test_beside_pyright_nothing_is_doubled_and_ours_is_a_command_away(start, shop):
    pyright = [program("pyright-langserver"), "--stdio"]
    nvim = start(shop)
    nvim.edit("shop/cart.py", 6, 40)
    nvim.lua("_G.other = vim.lsp.start({ name = 'pyright', cmd = ..., root_dir = vim.fn.getcwd() })", pyright)
    wait_until(lambda: nvim.answering("textDocument/hover") == ["pyright"])
    for request in ("documentSymbol", "definition", "references", "prepareCallHierarchy"):
        assert nvim.answering(f"textDocument/{request}") == ["pyright"]
    assert places(nvim.quickfix("Whereat refs")) == USES
    nvim.edit("web/price.ts")
    assert nvim.answering("textDocument/hover") == ["whereat"]

    nvim.edit("shop/cart.py", 6, 40, clients=2)
    nvim.lua("vim.lsp.buf_detach_client(0, other)")
    wait_until(lambda: nvim.answering("textDocument/references") == ["whereat"])
    assert places(nvim.quickfix("lua vim.lsp.buf.references({ includeDeclaration = false })")) == USES


def test_an_unsaved_edit_a_switch_of_branch_and_a_restart_of_the_daemon(start, tmp_path, new_daemon):
    shop = make_shop(tmp_path / "shop", new_daemon())
    nvim = start(shop)
    nvim.edit("shop/tax.py")
    nvim.api.current.buffer.append('ÉTÉ = "😀"; tax_rate(ÉTÉ)')
    assert ("tax.py", 4, 17) in places(nvim.quickfix("Whereat refs tax_rate"))
    assert len(shop.hits("references", name="tax_rate")) == len(USES)

    shop.git("switch", "-q", "coupons")
    assert symbols(nvim, "redeem")[0][:2] == ("coupons.py", 4)
    nvim.until("require('whereat').status() == 'coupons'")
    assert ("coupons.py", 4, 5, "added: redeem_coupon") in nvim.quickfix("Whereat impact main")

    shop.daemon.kill()
    assert ("tax.py", 4, 17) in places(nvim.quickfix("lua vim.fn.cursor(1, 5); vim.lsp.buf.references()"))


def test_the_command_alone_searches_for_what_is_typed_or_selected(start, shop):
    nvim = start(shop)
    nvim.lua("vim.ui.input = function(_, go_on) go_on('hash a password') end")
    nvim.command("Whereat")
    assert nvim.choose()[0].startswith("digest_secret")
    nvim.edit("shop/cart.py", 6, 39)
    nvim.api.input("ve:Whereat<CR>")
    assert nvim.choose()[0].startswith("tax_rate") and nvim.lua("return prompt") == "Search: tax_rate"


def test_a_live_search_ends_checked_and_enter_takes_what_is_typed(start, new_repo, new_daemon, tmp_path):
    """Drives what the adapters for Telescope, fzf-lua and snacks drive, since no registry has those."""
    repo = new_repo({"a.py": "def apple(): ...\n\ndef pear(): ...\n"}, new_daemon(WHEREAT_WATCHER="polling"))
    recorder = Recorder(tmp_path)
    nvim = start(repo, init=f"require('whereat').setup({{ cmd = {{ '{recorder.program}', 'lsp' }} }})")
    nvim.lua("_G.search = require('whereat.live').new('symbols', {})")
    recorder.expect_a_recheck(lambda query: nvim.lua("search:rows_for(...)", query))
    nvim.until("search:rows_for('app')[1]")
    repo.write({"b.py": "def apply(): ...\n"})
    nvim.until("#search:rows_for('appl') == 2")

    nvim.command("new")
    shown = "search, search:rows_for('appl')[2], vim.fn.bufnr(), vim.fn.win_getid()"
    nvim.lua(f"require('whereat.preview').show({shown})")
    wait_until(lambda: nvim.api.current.buffer[0] == "def apply(): ...")
    nvim.command("bwipeout!")

    nvim.lua("search:choose('pear', search:rows_for('pear')[1])")
    wait_until(lambda: nvim.cursor() == ("a.py", 3))


def test_what_an_answer_lacks_is_at_the_top_of_its_list(start, new_repo, new_daemon):
    repo = new_repo(shortfalls.FILES, new_daemon()).write(shortfalls.CHANGE)
    nvim = start(repo)
    assert shortfalls.STOPPED_EARLY in nvim.quickfix_top("Whereat impact")
    assert "Less certain, and left out: 1." in nvim.quickfix_top("Whereat refs A.put")
    with shortfalls.one_file_pending(repo):
        nvim.command("Whereat symbols step0")
        assert "Files still being indexed: 1." in nvim.until("prompt")


def test_a_deleted_files_buffer_stays_out_of_answers_after_a_restart(start, new_repo):
    repo = new_repo({"a.py": "def item_kept(): ...\n"})
    repo.git("switch", "-qc", "more")
    nvim = start(repo.commit({"b.py": "def item_gone(): ...\n"}))
    nvim.edit("b.py")
    repo.git("switch", "-q", "main")
    nvim.lua("vim.lsp.get_clients()[1]:stop()")
    nvim.until("#vim.lsp.get_clients() == 0")
    nvim.command("Whereat status")
    nvim.until("#vim.lsp.get_clients({ bufnr = 0 }) == 1")
    assert [item[0] for item in symbols(nvim, "item_")] == ["a.py"]


def test_odd_file_names_open(start, repo):
    name = "100%25 #订单 | it's.py"
    repo.commit({name: "def odd(): ...\n"}).call("index", wait="text")
    nvim = start(repo)
    for command in ("Whereat symbols odd", "Whereat branch main odd"):
        nvim.command(command)
        nvim.choose()
        assert nvim.api.current.buffer[:] == ["def odd(): ..."]
    assert nvim.quickfix("Whereat! symbols odd")[0][0] == name


def test_the_users_own_setup_wins_and_a_missing_program_is_explained(start, repo):
    nvim = start(repo.commit({"a.py": ""}), init="require('whereat').setup({ cmd = { 'nonesuch', 'lsp' } })")
    nvim.command("edit a.py")
    assert "`nonesuch` was not found. Install whereat" in nvim.until("notices[1]")


def test_the_adapter_exits_when_neovim_is_killed(start, repo):
    nvim = start(repo.commit({"a.py": ""}))
    nvim.edit("a.py")
    pid = nvim.api.funcs.getpid()
    [adapter] = psutil.Process(pid).children()
    os.kill(pid, signal.SIGKILL)
    assert wait_until(lambda: has_exited(adapter.pid))


def test_setup_is_undone_and_its_printed_steps_work(repo, tmp_path):
    env = user_environment(repo.daemon, tmp_path / "home")
    package = tmp_path / "home/.local/share/nvim/site/pack/whereat/start/whereat"
    assert [repo.run("setup", "nvim", env=env).returncode for _ in range(2)] == [0, 0]
    assert "Removed" in repo.run("setup", "nvim", "--remove", env=env).stdout
    assert not package.exists()
    subprocess.run(["sh", "-ec", repo.run("setup", "nvim", "--print", env=env).stdout], check=True)
    assert (package / "lua/whereat/init.lua").is_file()
