-- Turns the mouse into the protocol's inputs.

local fn = vim.fn
local M = {}

local TYPES = { Mouse = 'press', Drag = 'drag', Release = 'release' }
local MODIFIERS = { S = 'shift', C = 'ctrl', M = 'alt' }

--- Leaves to Neovim what happens in other windows. The wheel would slide the text from under the picture.
---@param game life.Game
---@param event string such as `<S-2-LeftMouse>`
---@return string? '' if Neovim is to ignore it
function M.obey(game, event)
  local mouse, corner = fn.getmousepos(), fn.win_screenpos(game.view.win)
  local button, kind = event:match('(%u%l+)(%u%l+)>')
  local is_inside, type = mouse.winid == game.view.win, TYPES[kind]
  if type == 'press' and is_inside then
    game.is_dragging = true
  end
  if type and game.is_dragging then
    local at = { mouse.screencol - corner[2], fn.line('w0') - 1 + mouse.screenrow - corner[1] }
    local modifiers = { MODIFIERS[event:match('(%u)%-')] }
    game:send({ { type = type, at = at, button = button:lower(), modifiers = modifiers } })
    game.is_dragging = type ~= 'release'
    return ''
  end
  return (is_inside or mouse.winid == game.source.win) and '' or nil
end

return M
