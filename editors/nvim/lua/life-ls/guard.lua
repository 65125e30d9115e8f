-- Keeps keys that were meant for a game from reaching the text after it has ended.

local fn = vim.fn
local M = {}

local namespace = vim.api.nvim_create_namespace('life-ls.guard')
--- Longer than the wait before a held key repeats.
local QUIET_MS = 1000
--- These act on one stroke. The other keys of the game only move, or begin a command such as `ciw`.
local HASTY = { p = true, q = true }

--- Ignores `keys` until they have rested, and the hasty ones after that too. Another key or a motion ends it.
---@param keys table<string, any> by their names in Neovim
function M.start(keys)
  local last, is_ignoring = vim.uv.hrtime(), false
  vim.on_key(function(_, typed)
    if typed == '' then
      -- The rest of what a mapping made of the last key.
      return is_ignoring and '' or nil
    end
    -- A mapping may take several keys, and Escape with a key close behind it reads as Meta.
    local key = fn.keytrans(typed):gsub('^<M%-(.)>', '%1'):gsub('^<M%-', '<')
    key = key:match('^<.->') or key:sub(1, 1)
    local is_late, mode = (vim.uv.hrtime() - last) / 1e6 > QUIET_MS, fn.mode(true)
    local is_of_game = keys[key] or key:find('Drag>') or key:find('Release>') or key == '<MouseMove>'
    is_ignoring = is_of_game and (not is_late or HASTY[key] and mode == 'n') or false
    if is_ignoring then
      last = is_late and last or vim.uv.hrtime()
      vim.schedule(function() is_ignoring = false end)
      if is_late then
        vim.api.nvim_echo({ { ('Life is over, so %s is ignored. Move the cursor first.'):format(key) } }, false, {})
      end
      return ''
    elseif not is_of_game or not mode:find('^n') or key:find('^[bwe+-]$') then
      M.stop()
    end
  end, namespace)
end

function M.stop() vim.on_key(nil, namespace) end

return M
