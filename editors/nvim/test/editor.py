"""Neovim with the plug-in in tmux, to type at and to ask."""

import json
import os
import re
import shutil
import socket
import subprocess
import tempfile
import unittest
from pathlib import Path

from terminal import Terminal

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
GLIDER = "above\n a\n  é\n𝐱yz\nbelow 😀\n"
FROM_CHECKOUT = f"vim.opt.runtimepath:prepend([[{ROOT}]])"


class Editor(unittest.TestCase):
    configuration = ""
    gutter = 0

    def setUp(self):
        for program in ("tmux", "nvim"):
            if not shutil.which(program):
                self.assertNotEqual(os.environ.get("CI"), "true", f"{program} is not installed")
                self.skipTest(f"{program} is not installed")
        daemon = shutil.which(os.environ.get("LIFE_LS", "life-ls"))
        self.assertTrue(daemon, "set LIFE_LS to the path of the life-ls binary")
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))).resolve()
        self.daemon = self.home / "bin/life-ls"
        self.daemon.parent.mkdir()
        self.daemon.symlink_to(Path(daemon).resolve())
        path = f"{self.daemon.parent}{os.pathsep}{os.environ['PATH']}"
        self.environment = {"HOME": str(self.home), "PATH": path, "LC_ALL": "C.UTF-8"}

    def open(self, text=GLIDER, name="a.txt", commands="", install=FROM_CHECKOUT):
        self.file = self.home / name
        self.file.write_bytes(text if isinstance(text, bytes) else text.encode())
        init = self.home / ".config/nvim/init.lua"
        init.parent.mkdir(parents=True)
        init.write_text(f"{install}\n{self.configuration}\nState = dofile([[{HERE}/state.lua]])")
        ready = "autocmd VimEnter * call serverstart('./socket')"
        self.terminal = Terminal(self.home, self.environment, ["nvim", "-n", "-c", ready, "-c", commands, name])
        self.addCleanup(self.terminal.kill)
        self.type, self.see, self.see_no = self.terminal.type, self.terminal.see, self.terminal.see_no
        self.terminal.wait("Neovim", (self.home / "socket").exists)

    def ask(self, lua):
        """The value of a Lua expression, asked with no key and so with no trace."""
        # MessagePack for [0, 0, "nvim_exec_lua", [code, []]]. The answer's JSON is a line of its own.
        code = f"return 'JSON\\n' .. vim.json.encode({{ {lua} }}) .. '\\n'".encode()
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(30)
            connection.connect(str(self.home / "socket"))
            connection.sendall(b"\x94\0\0\xadnvim_exec_lua\x92\xdb" + len(code).to_bytes(4, "big") + code + b"\x90")
            with connection.makefile("rb") as answer:
                self.assertEqual(answer.read(4), b"\x94\x01\0\xc0", f"{lua} failed")
                while not (line := answer.readline()).endswith(b"JSON\n"):
                    self.assertTrue(line, "Neovim has gone")
                return next(iter(json.loads(answer.readline())), None)

    def settle(self):
        """Waits until the keys so far have been obeyed, by typing a command behind them."""
        mark = self.home / "settled"
        mark.unlink(missing_ok=True)
        self.type(":call writefile([], 'settled')", "Enter")
        self.terminal.wait("the keys", mark.exists)

    def state(self):
        self.settle()
        return self.ask("State()")

    def assert_state(self, before):
        changed = {name: (before[name], now) for name, now in self.state().items() if now != before[name]}
        self.assertEqual({name: pair[1] for name, pair in changed.items()}, {name: before[name] for name in changed})

    def set_clock(self, seconds):
        """Stops the clock that the plug-in reads, so that a test neither sleeps nor depends on the load."""
        self.ask(f"rawset(vim.uv, 'hrtime', function() return {seconds}e9 end) and true")

    def lines(self):
        return self.ask("vim.api.nvim_buf_get_lines(0, 0, -1, true)")

    def start(self, where="2,4"):
        self.type(f":{where}Life", "Enter")
        self.see("Generation 0: ")

    def rows(self):
        return [row[self.gutter :] for row in self.terminal.screen().splitlines()]

    def see_rows(self, *rows):
        """Waits for rows of text, whatever white-space marks those outside the picture have."""

        def shown():
            text = "\n".join(row.rstrip("$").replace("·", " ") for row in self.rows())
            return re.search("^" + "\n".join(map(re.escape, rows)) + "$", text, re.MULTILINE)

        self.terminal.wait(repr(rows), shown)

    def colors(self):
        """Each row of the screen, as its characters with the foreground of each."""
        rows, color = [], None
        for row in self.terminal._tmux("capture-pane", "-p", "-e").splitlines():
            rows.append([])
            for codes, character in re.findall(r"\x1b\[([\d;:]*)m|(.)", row):
                for code in re.findall(r"[345]8;2;\d+;\d+;\d+|[345]8;5;\d+|[\d:]+", codes):
                    if re.fullmatch(r"0|39", code):
                        color = None
                    elif re.fullmatch(r"38;.*|[39][0-7]", code):
                        color = code
                if character:
                    rows[-1].append((character, color))
        return [row[self.gutter :] for row in rows]

    def quit(self):
        self.type("q")
        self.see_no("Generation")

    def daemons(self):
        command = ["pgrep", "-P", str(self.ask("vim.fn.getpid()")), "life-ls"]
        return [int(pid) for pid in subprocess.run(command, capture_output=True, check=False).stdout.split()]


class Realistic:
    configuration = f"dofile([[{HERE}/realistic.lua]])"
    gutter = 6
