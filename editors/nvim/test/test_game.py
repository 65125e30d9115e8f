"""The game, typed at in a bare and in a realistic configuration."""

import re
import subprocess

from editor import GLIDER, HERE, ROOT, Editor, Realistic

GENERATION_0 = ("above", " *", "  *", "***", "below 😀")
GENERATION_1 = ("above", "", "* *", " **", "below 😀")
FOLDS = (HERE / "folds.txt").read_text()


def stars(rows):
    return [re.sub(r"\S", "*", row) for row in rows]


class Game:
    def test_steps_counts_and_plays_and_leaves_nothing_behind(self):
        self.open(commands="split other.txt | wincmd p | let @a = 'mine'")
        self.type("G", "gg", "yw")
        before, screen = self.state(), self.terminal.screen().splitlines()[:-1]
        self.start()
        self.see_rows(*GENERATION_0)
        self.type("y")
        self.see_rows(*GENERATION_1)
        self.see(r"^Generation 1: population 5, births 2, deaths 2\. Continue\?")
        self.assertRegex(self.ask("vim.diagnostic.get(0)[1].message"), "^Generation 1: population 5")
        self.type("129", "BSpace", "Space", "b")
        self.see("Generation 12: ")
        self.type("p+++")
        self.see(r"Generation \d{3,}: .* Playing")
        self.quit()
        self.assert_state(before)
        self.assertEqual(self.terminal.screen().splitlines()[:-1], screen)
        self.terminal.wait("the daemon's end", lambda: not self.daemons())
        self.assertEqual(list(self.home.glob(".local/state/life-ls/*.[jk]*")), [])

    def test_plays_wrapped_rows_where_the_scrolled_window_has_them(self):
        self.open("".join(f"  line {n} " + "of some length " * (n % 4 * 7) + "end\n" for n in range(99)))
        self.type(":execute 'normal! 50Gzt' | redraw | echo 'scrolled'", "Enter")
        self.see("^scrolled")
        rows = [re.sub("[·↪$]", " ", row).rstrip() for row in self.rows()[1:35]]
        self.start("")
        self.see_rows(*stars(rows))
        self.assertEqual(self.rows()[1:35], stars(rows))

    def test_leaves_out_folded_text_and_asks_before_keeping_over_it(self):
        self.open(FOLDS, "folds.py", "set foldmethod=indent foldlevel=0 foldtext='fold'")
        self.start("1,6")
        self.see_rows("*** ******* ***", "****", "", "***** ****")
        self.type("K")
        self.see("covers text that is folded.* lines 1 to 6")
        self.type("y")
        self.see("Generation 0: .* Continue")
        self.type("K!")
        self.see("Kept")
        self.assertEqual(self.lines(), ["*** ******* ***", "****", "", "***** ****", *FOLDS.splitlines()[6:]])

    def test_leaves_out_concealed_and_virtual_text_and_keeps_the_colours_around(self):
        self.open("# Title\nsee [it](http://far.away) now\n\nend\n", "a.md", "lua vim.treesitter.start()")
        self.type(":set conceallevel=2", "Enter")
        self.ask(
            "vim.api.nvim_buf_set_extmark(0, vim.api.nvim_create_namespace(''), 1, 0, { virt_lines = {{{ 'lens' }}} })"
        )
        self.ask(
            "vim.api.nvim_buf_set_extmark(0, vim.api.nvim_create_namespace(''), 3, 0, { virt_text = {{ 'hint' }} })"
        )
        self.see("see.it.now")

        def title():
            return re.search(".*Title.*", self.terminal._tmux("capture-pane", "-p", "-e"))[0].split("#")[0][-20:]

        coloured = title()
        self.start("2,4")
        self.see_rows("# Title", "*** ** ***", "", "", "***")
        self.assertIn("\x1b[", coloured)
        self.assertEqual(title(), coloured)

    def test_plays_and_keeps_a_visual_block(self):
        self.open("ab x cd\n日  x日\nab\nabxxxcd\n")
        self.type("ll", "C-v", "3j2l", ":Life", "Enter")
        self.see("Generation 0: population 5")
        self.type("eK")
        self.see("Kept")
        self.assertEqual(self.lines(), ["ab   cd", "日   日", "ab", "ab   cd"])

    def test_keeps_a_block_of_wrapped_lines_where_the_screen_has_it(self):
        self.open(("  ab" + " some word" * 20 + "\n") * 2)
        self.type("w", "C-v", "j8l", ":Life", "Enter")
        self.see("Generation 0: ")
        shown = re.sub(r"[·↪$~\s]", "", "".join(self.rows()[:9]))
        self.type("K")
        self.see("more than the block")
        self.type("!")
        self.see("Kept")
        self.assertEqual("".join(self.lines()).replace(" ", ""), shown)
        self.assertTrue(self.lines()[0].startswith("  ** **** *ord"))

    def test_edits_inside_the_picture_and_resumes(self):
        self.open()
        self.start()
        plain = self.terminal._tmux("capture-pane", "-p", "-e").splitlines()[2]
        self.type("e", "n", "Up", "Left", "Enter", "qyKp", "BSpace", "Down", "Down", "Down", "Space")
        self.see("population 3.* Editing")
        self.see_rows("above", "", "***", "", "below 😀")
        self.assertNotEqual(self.terminal._tmux("capture-pane", "-p", "-e").splitlines()[2], plain)
        self.type("Escape")
        self.see("Continue")
        self.type("y")
        self.see_rows("above", " *", " *", " *", "below 😀")
        self.type("n", ":Life", "Enter", "y")
        self.see("Generation 2: population 3")

    def test_draws_and_erases_with_the_mouse(self):
        self.open()
        self.start()
        top = [row.rstrip("$") for row in self.rows()].index("above") + 1

        def mouse(button, x, y, end="M"):
            self.terminal._tmux("send-keys", "-l", f"\x1b[<{button};{self.gutter + x + 1};{top + y + 1}{end}")

        for event in [(0, 5, 0), (32, 9, 0), (0, 9, 0, "m"), (2, 1, 2), (2, 1, 2, "m"), (0, 1, 3), (0, 1, 3, "m")]:
            mouse(*event)
        self.see_rows("above", " *   *****", "  *", "* *", "below 😀")
        self.type("y")
        self.see("Generation 1: ")

    def test_keeps_the_picture_as_one_step_of_undo_and_journals_the_text(self):
        self.open()
        self.type("A!", "C-\\", "C-n")
        self.start()
        self.type("3y2b")
        self.see_rows(*GENERATION_1[1:])
        self.type("K")
        entry = self.see(r"Kept.*life-ls recover (\w+)")[1]
        self.assertEqual(self.lines(), ["above!", *GENERATION_1[1:]])
        text = subprocess.check_output([self.daemon, "recover", entry], env=self.environment).decode()
        self.assertEqual(text, GLIDER.replace("above", "above!"))
        self.type("u")
        self.assertEqual(self.state()["lines"], text.splitlines())


class Bare(Game, Editor):
    def test_lists_the_keys_that_the_manual_has(self):
        self.open()
        self.start()
        self.type("?")
        listed = self.see(r"(?s)^y Space.*list the keys$")[0]
        manual = (HERE.parent / "doc/life-ls.txt").read_text()
        self.assertIn("*life-ls-keys*\n" + re.sub("(?m)^", "\t", listed) + "\n\n", manual)
        self.type("j")
        self.see("^Please answer y or n")
        self.see_no("list the keys")

    def test_has_the_help_tags_of_its_manual(self):
        (self.home / "life-ls.txt").write_bytes((HERE.parent / "doc/life-ls.txt").read_bytes())
        self.open(commands="helptags .")
        self.assertEqual((HERE.parent / "doc/tags").read_text(), (self.home / "tags").read_text())

    def test_sets_the_rule(self):
        self.open()
        self.start()
        self.type("rnonsense", "Enter")
        self.see("nonsense.* ")
        self.type("rB/S", "Enter", "y")
        self.see("Generation 1: population 0")

    def test_the_picture_keeps_up_with_a_held_key(self):
        self.open("\n ***\n\n")
        self.start("%")
        for _ in range(30):
            self.type("yyy")
        self.see(r"Generation [1-9]")
        self.type("n")
        generation = int(self.see(r"Generation (\d+): .* Editing")[1])
        self.assertEqual(self.lines(), ["  *"] * 3 if generation % 2 else ["", " ***", ""])

    def test_halts_a_long_step(self):
        self.open("".join(f"{n**9:b}\n".replace("0", " ") for n in range(50, 80)))
        self.start("")
        self.type("rB2/S", "Enter", "99999999y", "p")
        self.type("y")
        self.see("Generation 1: ")

    def test_plays_a_range_that_is_larger_than_the_window(self):
        self.open(b"ab\tc\n" * 300 + b"\xff\0\r\n", commands="set fileencodings=utf-8 | edit ++bad=keep | 150")
        self.start("%")
        self.see("population 908,")
        self.see_rows(*["**      *"] * 38)

    def test_sends_the_daemon_only_the_screen_of_a_large_buffer(self):
        self.open("top\n" + " folded away\n" * 30000, commands="2,$fold | set foldtext='fold'")
        daemon, sent = self.daemon.resolve(), self.home / "sent"
        self.daemon.unlink()
        self.daemon.write_text(f"#!/bin/sh\ntee {sent} | {daemon}\n")
        self.daemon.chmod(0o700)
        self.start("")
        self.see_rows("***", "****")
        self.quit()
        self.type(":set nofoldenable", "Enter")
        self.assertLess(sent.stat().st_size, 10000)
        self.start("")
        self.see_rows("***", " ****** ****")
        self.assertLess(sent.stat().st_size, 10000)

    def test_plays_in_a_floating_window(self):
        self.open(
            commands="call nvim_open_win(0, 1, #{relative: 'editor', row: 7, col: 0, width: 9, height: 5, border: 'single'})"
        )
        self.start()
        self.see_rows("│above    │", "│ *       │", "│  *      │", "│***      │")

    def test_plays_the_pattern_in_a_pattern_file(self):
        self.open("#N Mine\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n", "a.rle")
        self.start("")
        self.see("population 5,")
        self.see(r"^ +\*\*\*$")

    def test_plays_an_embedded_pattern(self):
        self.open("Words\n```rle\nx = 3, y = 1\n3o!\n```\n", "a.md")
        self.start("2,5")
        self.see("population 3,")

    def test_visits_the_canvas_and_the_workbench(self):
        self.open()
        before = self.state()
        self.start()
        self.type("c")
        self.see("[⠁-⣿]")
        self.type("q")
        self.see_rows(*GENERATION_0)
        self.type("w")
        self.see_no("above")
        self.see("(?i)cells.*5|5 cells")
        self.type(";quit", "Enter")
        self.see_rows(*GENERATION_0)
        self.quit()
        self.assert_state(before)

    def test_lives_beside_the_language_server(self):
        page = (ROOT / "docs/neovim.md").read_text()
        self.configuration = "\n".join(re.findall(r"(?ms)^```lua\n(.*?)^```", page))
        self.open()
        clients = "vim.tbl_map(function(it) return vim.tbl_keys(it.attached_buffers) end, vim.lsp.get_clients())"
        self.terminal.wait("the server", lambda: self.ask(clients) == [[1]])
        self.start()
        self.type("y")
        self.see_rows(*GENERATION_1)
        self.assertEqual(self.ask(clients), [[1]])
        self.assertEqual(self.ask("#vim.diagnostic.get(1)"), 0)
        self.quit()
        self.type("gra")
        self.see("Life: start")


class Configured(Realistic, Game, Editor):
    def test_starts_from_a_mapping_in_visual_mode(self):
        self.open()
        self.type("jl", "C-v", "jj$", "F2")
        self.see_rows("above", " *", "  *", "𝐱**", "below 😀")
