import re
import unittest

from scenarios import GENERATION_1, Scenarios, configuration


class Neovim(Scenarios, unittest.TestCase):
    program = "nvim"
    select_glider = ("jVjj",)
    save = (":w", "Enter")
    hover_on_third_line = ("jjK",)
    show_diagnostic = (":lua vim.diagnostic.open_float({ scope = 'buffer' })", "Enter")
    gutter = 2

    def open(self, file: str) -> None:
        self.write(".config/nvim/init.lua", configuration("neovim.md", "lua"))
        self.launch("-n", "-c", "set signcolumn=yes | autocmd LspAttach * call writefile([], 'attached')", file)

    def connect(self) -> None:
        self.terminal.wait("the server", (self.home / "attached").exists)

    def choose(self, title: str) -> None:
        self.terminal.type("gra")
        self.pick(title)
        # Leaves Visual mode, with keys that cannot run into the next as Escape can.
        self.terminal.type("C-\\", "C-n")

    def pick(self, title: str) -> None:
        self.terminal.type(self.terminal.see(rf"^(\d+): {re.escape(title)}$")[1], "Enter")
        self.terminal.see_no("Type number")

    def test_steps_with_one_key(self) -> None:
        self.begin()
        self.terminal.type("F5")
        self.see_text(GENERATION_1)
