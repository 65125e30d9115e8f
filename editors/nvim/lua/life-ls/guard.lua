-- Keeps keys that were meant for a game from reaching the text after it has ended.

local api, fn = vim.api, vim.fn
local M = {}

local namespace = api.nvim_create_namespace('life-ls.guard')
local GAME_KEYS = vim.regex([[\v\C^([0-9ybpnrecwlgKq?!=+-]|\<(Space|BS|Esc)\>)+$]])
--- These begin a command. The rest of it, such as the `iw` of `ciw`, must not be obeyed without them.
local PREFIXES = vim.regex([[\v\C^([0-9cgry=]|\<Space\>)]])
local ARROWS = vim.regex([[\v\C^([hjk]|\<(Left|Right|Up|Down)\>)$]])
local POINTER = vim.regex([[\v(Drag|Release|MouseMove)\>$]])
--- Longer than any system's delay before a held key repeats.
local REST_MS = 2100

--- Escape with a key close behind it reads as Meta.
---@param typed string one key, or all that a mapping took
---@return string
local function name_of(typed) return (fn.keytrans(typed):gsub('<M%-(.)>', '%1'):gsub('<M%-', '<')) end

--- Ignores the game's keys for as long as they keep coming: until a rest, or another key.
---@param held? string a key that was taken from the user, to ignore too, unless it only moves or is Escape
---@param is_screensaver? boolean then only `held` is ignored
function M.start(held, is_screensaver)
  held = held and name_of(held)
  held = held ~= '<Esc>' and held and not (fn.mode() == 'n' and ARROWS:match_str(held)) and held or nil
  local last, is_ignoring = vim.uv.hrtime(), false
  local is_in_command = held ~= nil and (PREFIXES:match_str(held) ~= nil or not GAME_KEYS:match_str(held))
  vim.on_key(function(mapped, typed)
    if typed == '' then
      -- The rest of what a mapping made of the last key.
      return is_ignoring and mapped ~= '\27' and '' or nil
    end
    local keys, has_rested = name_of(typed), (vim.uv.hrtime() - last) / 1e6 >= REST_MS
    local is_of_game = not is_screensaver and GAME_KEYS:match_str(keys)
    local is_in_tow = is_in_command and not is_screensaver and not is_of_game and not keys:find('^[:<]')
    local is_held = held and vim.startswith(keys, held)
    if has_rested or not (is_of_game or is_in_tow or is_held or POINTER:match_str(keys)) then
      vim.on_key(nil, namespace)
      return
    elseif is_in_tow or is_of_game and keys:find('^[cgr]') then
      api.nvim_echo({ { 'Life is over. Keys work again after a rest, or an arrow.' } }, false, {})
    end
    -- A count must not be left over for the next command.
    api.nvim_feedkeys(vim.v.count > 0 and fn.mode() == 'n' and '\27' or '', 'in', false)
    last, is_ignoring, is_in_command = vim.uv.hrtime(), true, is_in_command or PREFIXES:match_str(keys) ~= nil
    vim.schedule(function() is_ignoring = false end)
    return ''
  end, namespace)
end

return M
