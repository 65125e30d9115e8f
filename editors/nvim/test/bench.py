"""Generations drawn a second in a window of 200 x 60, in terminal Neovim."""

import random
import statistics
import time

from editor import Editor

SECONDS = 2
FRAMES = 200
# Types `y`, waits for its frame and draws it, so that births are coloured and nothing is skipped.
STEPPING = f"""(function()
  local start = vim.uv.hrtime()
  for _ = 1, {FRAMES} do
    local before = vim.diagnostic.get(0)[1].message
    vim.fn.maparg('y', 'n', false, true).callback()
    assert(vim.wait(9000, function() return vim.diagnostic.get(0)[1].message ~= before end, 1))
    vim.cmd.redraw()
  end
  return {FRAMES} / (vim.uv.hrtime() - start) * 1e9
end)()"""
COUNT_FRAMES = """(function()
  Frames, Since = 0, vim.uv.hrtime()
  local buf, tick = vim.api.nvim_get_current_buf(), 0
  vim.api.nvim_set_decoration_provider(vim.api.nvim_create_namespace('bench'), { on_win = function(_, _, drawn)
    if drawn == buf and vim.b[buf].changedtick ~= tick then Frames, tick = Frames + 1, vim.b[buf].changedtick end
    return false
  end })
end)()"""


def playing(editor):
    editor.type("p", "+" * 6)
    editor.see("Playing")
    editor.ask(COUNT_FRAMES)
    time.sleep(SECONDS)
    return editor.ask("Frames / (vim.uv.hrtime() - Since) * 1e9")


def stepping(editor):
    return editor.ask(STEPPING)


def main():
    choose = random.Random(1)
    editor = Editor()
    editor.setUp()
    try:
        editor.open("".join("".join(choose.choices("x ", k=200)) + "\n" for _ in range(60)), "soup.c")
        editor.terminal._tmux("resize-window", "-x", "200", "-y", "62")
        editor.terminal.wait("the size", lambda: editor.ask("vim.fn.winheight(0)") == 60)
        print("Neovim: frames drawn a second, the median of three runs")
        for name, measure in [("playing, which is capped at 60", playing), ("stepping, births shown", stepping)]:
            rates = []
            for _ in range(3):
                editor.start("")
                rates.append(measure(editor))
                editor.quit()
            print(f"{name:<36} {statistics.median(rates):5.0f}")
    finally:
        editor.doCleanups()


if __name__ == "__main__":
    main()
