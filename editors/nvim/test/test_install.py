"""The plug-in as a user gets it: with `vim.pack`, from this repository's last commit."""

import subprocess

from editor import ROOT, Editor


class Install(Editor):
    def test_plays_and_has_help_and_health(self):
        commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True).strip()
        source = f"{{ src = '{ROOT.as_uri()}', name = 'life-ls', version = '{commit}' }}"
        self.open(
            install=f"vim.opt.messagesopt = 'wait:0,history:9' vim.pack.add({{ {source} }}, {{ confirm = false }})"
        )
        self.start()
        self.type("4y")
        self.see("Generation 4: population 5")
        self.assertIn(str(self.home), self.ask("vim.api.nvim_get_runtime_file('lua/life-ls/game.lua', false)[1]"))
        self.quit()
        self.type(":help :Life", "Enter")
        self.see(r"Play on the lines in \[range\]")
        self.type(":checkhealth life-ls", "Enter")
        self.see("OK .*life-ls answers")
