-- Quitting, by way of the rewind. It never depends on the daemon.

local fn = vim.fn
local M = {}

--- A daemon that takes this long over a frame is not waited for.
local PATIENCE_MS = 150

--- Draws the game until it is over, `should_stop` says so, or the user presses a key, which is taken.
---@param game life.Game
---@param should_stop fun(): boolean?
---@return string? key
function M.watch(game, should_stop)
  while not (game.is_over or should_stop()) do
    local frame = game.frame
    local _, outcome = vim.wait(30, function() return game.frame ~= frame end)
    local is_read, key = pcall(fn.getcharstr, 0, { cursor = 'keep' })
    if outcome == -2 or not is_read then
      return vim.keycode('<C-c>')
    elseif key ~= '' then
      return key
    end
    vim.cmd.redraw()
  end
end

--- Keys that are typed ahead, as by a macro or a program, leave no time for a rewind.
---@param game life.Game
function M.quit(game)
  if game.is_rewinding or not game.uri or not game.setting('rewind', true) or fn.getcharstr(1) ~= '' then
    return game:quit()
  end
  game.is_rewinding = true
  game:act('quit')
  local frame, since = game.frame, vim.uv.hrtime()
  local key = M.watch(game, function()
    if game.frame ~= frame then
      frame, since = game.frame, vim.uv.hrtime()
    end
    return (vim.uv.hrtime() - since) / 1e6 > PATIENCE_MS + (frame.report.rewinding and frame.report.nextFrameMs or 0)
  end)
  game:quit()
  if key == ':' then
    vim.api.nvim_feedkeys(key, 'it', false)
  elseif key then
    require('life-ls.guard').start(key)
  end
end

return M
