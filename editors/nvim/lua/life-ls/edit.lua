-- The pause after `n`. Keys overwrite cells, as in Replace mode, but with no trace in a register or in `.`.

local namespace = require('life-ls.colors').namespace
local M = {}

--- What a key does to the cursor. Any other moves right.
local MOVES = { Left = { -1, 0 }, Backspace = { -1, 0 }, Up = { 0, -1 }, Down = { 0, 1 }, Enter = { -math.huge, 1 } }

---@param game life.Game
---@param mode table?
local function set_mode(game, mode)
  game.mode = mode
  vim.api.nvim_set_hl(namespace, 'NormalFloat', { link = mode and 'LifeEditing' or 'Normal' })
  game:show_prompt()
end

---@param game life.Game
function M.begin(game)
  local function press(key)
    if key == 'Escape' then
      return set_mode(game, nil)
    end
    local cursor, move = vim.fn.getcurpos(game.view.win), MOVES[key] or { 1, 0 }
    local x, y = cursor[3] + cursor[4] - 1, cursor[2] - 1
    if #key == 1 or key == 'Space' or key == 'Backspace' then
      local at = { key == 'Backspace' and math.max(x - 1, 0) or x, y }
      game:send({ { type = 'press', at = at, button = #key == 1 and 'left' or 'right' }, { type = 'release' } })
    end
    game.view:move_cursor(x + move[1], y + move[2])
  end
  vim.api.nvim_set_hl(0, 'LifeEditing', { default = true, link = 'Pmenu' })
  set_mode(game, { press = press, prompt = 'Editing: type cells, Space kills, Esc resumes' })
end

return M
