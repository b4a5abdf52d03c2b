"""Drives a real headless Neovim over its RPC interface."""

import contextlib

import pynvim

from tests.harness import wait_until

# Stand-ins for the user's eyes and fingers: what a picker offers is kept, and a test chooses from it.
_USER = """
    _G.notices = {}
    vim.notify = function(message) table.insert(notices, message) end
    vim.ui.select = function(items, options, choose)
      _G.offered = vim.tbl_map(options.format_item or tostring, items)
      _G.prompt = options.prompt
      _G.choose = function(index) _G.offered = nil; choose(items[index], index) end
    end
"""


class Neovim:
    def __init__(self, program, folder, env):
        variables = [f"{name}={value}" for name, value in env.items()]
        command = ["env", "-i", *variables, program, "--embed", "--headless", "-n", "-i", "NONE"]
        self.api = pynvim.attach("child", argv=command)
        self.command, self.lua = self.api.command, self.api.exec_lua
        self.api.api.set_current_dir(str(folder))
        self.lua(_USER)

    def edit(self, path, line=1, byte=0, clients=1):
        self.command(f"edit {self.api.funcs.fnameescape(str(path))}")
        self.api.current.window.cursor = line, byte
        self.until(f"#vim.lsp.get_clients({{ bufnr = 0 }}) == {clients}")

    def until(self, expression):
        return wait_until(lambda: self.lua(f"return {expression}"))

    def quickfix(self, command):
        """The list that a command fills, as `(file name, line, byte column, text)`."""
        self.command("call setqflist([], 'f')")
        self.command(command)
        items = wait_until(self.api.funcs.getqflist)
        self.command("cclose")
        name = self.api.funcs.bufname
        return [
            (name(item["bufnr"]).rpartition("/")[2], item["lnum"], item["col"], item["text"])
            for item in items
            if item["valid"]
        ]

    def quickfix_top(self, command):
        """The text of the first line of the list that a command fills."""
        self.quickfix(command)
        return self.api.funcs.getqflist()[0]["text"]

    def choose(self, label=""):
        """Take the first offer that starts so, and return all of them."""
        offered = self.until("offered")
        self.lua("choose(...)", 1 + [offer.startswith(label) for offer in offered].index(True))
        return offered

    def cursor(self):
        return self.api.current.buffer.name.rpartition("/")[2], self.api.current.window.cursor[0]

    def answering(self, method):
        """The clients that Neovim would ask, for the current buffer."""
        clients = "vim.lsp.get_clients({ bufnr = 0, method = ... })"
        return sorted(self.lua(f"return vim.tbl_map(function(c) return c.name end, {clients})", method))

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        with contextlib.suppress(EOFError, OSError):
            self.api.quit()
        self.api.close()
