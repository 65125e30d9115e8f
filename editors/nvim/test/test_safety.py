"""Whatever is typed, and whatever becomes of the daemon, the text stays as it was."""

import os
import random
import signal
import time

from editor import GLIDER, HERE, Editor, Realistic

# Keep is left out, since changing the text is its job. So are the keys that open another program or a prompt.
KEYS = [*"yyyppqqbne+=-?123", "Space", "BSpace", "Escape"]


class Safety:
    def begin(self, text=GLIDER, name="a.txt"):
        self.open(text, name)
        self.type("yy")
        self.before, self.text = self.state(), text

    def check(self):
        self.assert_state(self.before)
        self.assertEqual(self.file.read_text(), self.text)

    def test_mashed_keys_never_reach_the_text(self):
        self.begin((HERE / "folds.txt").read_text(), "folds.py")
        for seed in range(6):
            with self.subTest(seed=seed):
                choose = random.Random(seed)
                keys = [*choose.choices([key for key in KEYS if key != "q"], k=seed * 6), *choose.choices(KEYS, k=30)]
                # Escape leaves the editing that `n` may have begun.
                keys = [":Life", "Enter", *keys, "Escape", "q", *choose.choices([*KEYS, *"Krcw"], k=20), "q"]
                while keys:
                    burst = choose.randint(2, 12)
                    self.type(*keys[:burst])
                    del keys[:burst]
                    time.sleep(choose.choice([0, 0, 0.02, 0.06]))
                self.check()

    def test_no_key_of_the_game_writes_for_as_long_as_they_keep_coming(self):
        self.begin()
        self.ask("vim.fn.setreg('/', 'o')")
        self.before = self.state()
        self.set_clock(0)
        manual = (HERE.parent / "doc/life-ls.txt").read_text().split("*life-ls-keys*\n")[1].split("\n\n")[0]
        keys = [key for row in manual.splitlines() for key in row[1:13].split() if len(key) == 1]
        self.start()
        self.quit()
        # Each key comes two seconds after the last.
        self.ask("rawset(vim.uv, 'hrtime', function() Clock = (Clock or 0) + 2e9 return Clock end) and true")
        for key in [*keys, "Space", "BSpace", "Escape", "3", "p"]:
            self.type(key, key, key, "p", "w")
        self.see("Life is over")
        self.check()
        self.type("gg", "p")
        self.assertEqual(self.state()["lines"][:2], ["above", "above"])

    def test_asks_before_keeping_over_a_file_that_has_changed(self):
        self.begin()
        self.start()
        self.file.write_text(GLIDER + "more\n")
        self.type(":checktime", "Enter")
        self.see("more")
        self.type("K")
        self.see("has changed during the game")
        self.type("yq")
        self.assertEqual(self.state()["lines"], [*GLIDER.splitlines(), "more"])


class Configured(Realistic, Safety, Editor):
    pass


class Bare(Safety, Editor):
    def test_a_command_after_the_game_is_obeyed_whole_or_not_at_all(self):
        self.begin()
        self.set_clock(0)
        self.start()
        self.quit()
        self.set_clock(2)
        self.type("wciwoops")
        self.see("Life is over")
        self.type("Up", "cwpq", "C-\\", "C-n")
        self.assertEqual(self.state()["lines"], GLIDER.replace("above", "pq").splitlines())
        self.start()
        self.quit()
        self.set_clock(8)
        self.type("ggdd")
        self.assertEqual(self.state()["lines"], GLIDER.splitlines()[1:])

    def test_goes_to_the_neighbouring_windows_and_says_that_nothing_is_saved(self):
        self.open(commands="vsplit left.txt | wincmd l | belowright split below.txt | wincmd k")
        self.start()
        self.type(":w", "Enter")
        self.see("Nothing was saved")
        for keys, name in [("l", ""), ("j", "below.txt"), ("k", ""), ("h", "left.txt")]:
            self.type("C-w", keys)
            self.settle()
            self.assertEqual(self.ask("vim.fn.bufname()"), name, keys)

    def test_quits_while_the_daemon_hangs(self):
        self.begin()
        self.start()
        [daemon] = self.daemons()
        os.kill(daemon, signal.SIGSTOP)
        self.addCleanup(os.kill, daemon, signal.SIGCONT)
        self.type("yyp")
        self.quit()
        self.check()

    def test_ends_when_the_daemon_dies(self):
        self.begin()
        self.start()
        self.type("p")
        os.kill(self.daemons()[0], signal.SIGKILL)
        self.see("life-ls has stopped")
        self.type("ppyyq")
        self.check()

    def test_ignores_the_keys_behind_a_game_that_cannot_start(self):
        self.begin("word\n\n")
        self.type(":2Life", "Enter", "ppyyq")
        self.see("blank")
        self.check()
        self.ask("vim.fn.setenv('PATH', '/nowhere')")
        self.type(":Life", "Enter", "ppyyq")
        self.see("not on the PATH")
        self.check()
        self.type(":checkhealth life-ls", "Enter")
        self.see("ERROR.* not on the PATH")

    def test_keeps_nothing_where_the_journal_cannot_be_written(self):
        (self.home / ".local/state").mkdir(parents=True)
        (self.home / ".local/state/life-ls").write_text("in the way")
        self.begin()
        self.start()
        self.type("K")
        self.see("journal")
        self.type("q")
        self.check()

    def test_follows_the_windows_and_tab_pages_around_it(self):
        self.begin()
        self.start()
        self.type(":tabnew", "Enter")
        self.see_no("Generation")
        self.type(":vsplit | tabclose", "Enter", "y")
        self.see("Generation 1: ")
        self.type("p", "C-w", "c", "p")
        self.see_no("Generation")
        self.start()
        self.type(":fclose!", "Enter", "p")
        self.see_no("Generation")
        after = self.state()
        for name in ("lines", "windows", "error"):
            self.assertEqual(after[name], self.before[name], name)

    def test_keeps_the_cursor_out_of_the_covered_text(self):
        self.begin()
        self.start()
        self.type("C-w", "w", "C-w", "p", "C-o", "y")
        self.see("Generation 1: ")
        self.type(":quit", "Enter", "p")
        self.see_rows(*GLIDER.splitlines())
        self.assertEqual(self.state()["buffers"], self.before["buffers"])
        self.assertEqual(self.lines(), GLIDER.splitlines())
