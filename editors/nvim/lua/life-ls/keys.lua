-- Turns what the user does in the picture into the protocol's inputs.

local M = {}

--- The protocol's name for each key that the picture takes, by its name in Neovim.
---@type table<string, string>
M.names = { ['<Space>'] = 'Space', ['<BS>'] = 'Backspace', ['<Esc>'] = 'Escape', ['<CR>'] = 'Enter' }
for _, arrow in ipairs({ 'Left', 'Right', 'Up', 'Down' }) do
  M.names['<' .. arrow .. '>'] = arrow
end
for byte = ('!'):byte(), ('~'):byte() do
  M.names[vim.fn.keytrans(string.char(byte))] = string.char(byte)
end
M.names[':'] = nil

--- What a key does to the cursor while the user edits. Any other moves right.
---@type table<string, integer[]>
M.moves = { Left = { -1, 0 }, Backspace = { -1, 0 }, Up = { 0, -1 }, Down = { 0, 1 }, Enter = { -math.huge, 1 } }

--- Takes every printing key, so that one that is typed before the daemon is up still goes to the game.
---@param view life.View
---@param on_key fun(key: string)
---@param on_pointer fun(input: table)
function M.bind(view, on_key, on_pointer)
  local function map(keys, callback) vim.keymap.set('n', keys, callback, { buffer = view.buf, nowait = true }) end
  for keys, name in pairs(M.names) do
    map(keys, function() on_key(name) end)
  end
  local function point(input)
    local mouse, corner = vim.fn.getmousepos(), vim.fn.win_screenpos(view.win)
    local top = vim.fn.line('w0', view.win) - 1
    input.at = input.type ~= 'release' and { mouse.screencol - corner[2], top + mouse.screenrow - corner[1] } or nil
    if input.type ~= 'press' or mouse.winid == view.win then
      on_pointer(input)
    elseif mouse.winid ~= view.source.win and mouse.winid ~= 0 then
      vim.api.nvim_set_current_win(mouse.winid)
    end
  end
  for prefix, modifier in pairs({ [''] = false, ['S-'] = 'shift', ['C-'] = 'ctrl', ['M-'] = 'alt' }) do
    for _, button in ipairs({ 'Left', 'Middle', 'Right' }) do
      for _, clicks in ipairs({ '', '2-', '3-', '4-' }) do
        for event, kind in pairs({ Mouse = 'press', Drag = 'drag', Release = 'release' }) do
          map(
            '<' .. prefix .. clicks .. button .. event .. '>',
            function() point({ type = kind, button = button:lower(), modifiers = modifier and { modifier } or nil }) end
          )
        end
      end
    end
  end
  -- The wheel would slide the text from under the picture.
  map('<ScrollWheelUp>', '<Nop>')
  map('<ScrollWheelDown>', '<Nop>')
end

return M
