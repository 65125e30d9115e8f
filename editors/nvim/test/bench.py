"""Generations drawn a second in a window of 200 x 60 that is full of coloured source code, in terminal Neovim."""

import random
import re
import statistics
import time

from editor import Editor

SECONDS = 1.5
FRAMES = 100
TOKENS = ["if", "return", "int", "char", "x", "n", "42", "7", '"a b"', "'c'", "/* so */", "NULL", "+", "=", ";"]
# Types `y`, waits for its frame and draws it, so that nothing is skipped.
STEPPING = f"""(function()
  local start, cpu, game = vim.uv.hrtime(), os.clock(), require('life-ls.start').game
  for _ = 1, {FRAMES} do
    local before = game.frame
    game:press('y')
    assert(vim.wait(9000, function() return game.frame ~= before end))
    vim.cmd.redraw()
  end
  return {{ {FRAMES} / (vim.uv.hrtime() - start) * 1e9, (os.clock() - cpu) / {FRAMES} * 1e3 }}
end)()"""
COUNT_FRAMES = """(function()
  Frames, Since, Cpu = 0, vim.uv.hrtime(), os.clock()
  local buf, tick = vim.api.nvim_get_current_buf(), 0
  vim.api.nvim_set_decoration_provider(vim.api.nvim_create_namespace('bench'), { on_win = function(_, _, drawn)
    if drawn == buf and vim.b[buf].changedtick ~= tick then Frames, tick = Frames + 1, vim.b[buf].changedtick end
    return false
  end })
end)()"""


def playing(editor):
    editor.type("+++p")
    editor.see("Playing 60")
    editor.ask(COUNT_FRAMES)
    time.sleep(SECONDS)
    return editor.ask("{ Frames / (vim.uv.hrtime() - Since) * 1e9, (os.clock() - Cpu) / Frames * 1e3 }")


def stepping(editor):
    return editor.ask(STEPPING)


def main():
    choose = random.Random(1)
    lines = [" ".join(choose.choices(TOKENS, k=200))[:200] for _ in range(60)]
    # A line that is cut in a string or a comment would colour the next one.
    lines = [re.sub(r"""(/\*[^/]*|"[ab ]{0,3}|'c?)$""", "", line) for line in lines]
    editor = Editor()
    editor.setUp()
    try:
        editor.open(
            "\n".join(lines) + "\n", "soup.c", "set termguicolors | colorscheme desert | let life_ls_rewind = 0"
        )
        editor.terminal._tmux("resize-window", "-x", "200", "-y", "62")
        editor.terminal.wait("the size", lambda: editor.ask("vim.fn.winheight(0)") == 60)
        print("Neovim in colour: frames drawn a second, and its CPU time for one; the medians of three runs")
        for look, name, measure in [
            ("asterisks", "playing, which is capped at 60", playing),
            ("asterisks", "stepping", stepping),
            ("letters", "stepping, as letters", stepping),
            ("blocks", "stepping, as blocks", stepping),
        ]:
            editor.ask(f"vim.api.nvim_set_var('life_ls_look', '{look}')")
            runs = []
            for _ in range(3):
                editor.start("")
                runs.append(measure(editor))
                editor.quit()
            rate, cpu = map(statistics.median, zip(*runs, strict=True))
            print(f"{name:<36} {rate:5.0f} {cpu:5.1f} ms")
    finally:
        editor.doCleanups()


if __name__ == "__main__":
    main()
