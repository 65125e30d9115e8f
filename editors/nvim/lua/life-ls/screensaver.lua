-- The screensaver. It takes no focus, so the user's mode and cursor are as they were when it ends.

local fn = vim.fn
local M = {}

local SPEED = 15
local timer = assert(vim.uv.new_timer())

--- Not in the middle of a command or a menu, over a terminal, or during a game.
---@return boolean?
local function is_welcome()
  local game = require('life-ls.start').game
  local is_at_rest = (fn.mode(true) == 'n' or fn.mode(true) == 'i') and fn.state('moa') == '' and fn.pumvisible() == 0
  local is_text = fn.getcmdwintype() == '' and vim.bo.buftype ~= 'terminal'
  return is_at_rest
    and is_text
    and fn.reg_recording() == ''
    and #vim.api.nvim_list_uis() > 0
    and (not game or game.is_over)
end

local function run()
  local source = is_welcome() and require('life-ls.screen').capture()
  if not source or vim.iter(source.rows):all(function(row) return row.text == '' end) then
    return
  end
  local inputs = { { type = 'speed', speed = SPEED }, { type = 'action', action = 'screensaver' } }
  local game = require('life-ls.start').open(source, inputs, true)
  local function is_stale() return fn.win_getid() ~= source.win or vim.b.changedtick ~= source.tick end
  local key = require('life-ls.rewind').watch(game, is_stale)
  game:quit()
  if key then
    require('life-ls.guard').start(key, true)
    M.wait()
  end
end

--- Starts counting the idle time anew.
function M.wait()
  local seconds = tonumber(vim.g.life_ls_screensaver) or 0
  timer:stop()
  if seconds > 0 then
    timer:start(math.ceil(seconds * 1000), 0, vim.schedule_wrap(run))
  end
end

function M.enable()
  vim.on_key(M.wait, vim.api.nvim_create_namespace('life-ls.screensaver'))
  M.wait()
end

return M
