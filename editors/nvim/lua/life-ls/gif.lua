-- Saves the game as a GIF, in the colours that it has on the screen.

local api, fn = vim.api, vim.fn
local ask = require('life-ls.ask')
local namespace = require('life-ls.colors').namespace
local M = {}

---@param color integer?
---@return string?
local function hex(color) return color and ('#%06x'):format(color) end

---@param game life.Game
---@param path string
local function write(game, path)
  local normal, is_dark = api.nvim_get_hl(0, { name = 'Normal', link = false }), vim.o.background == 'dark'
  local text = hex(normal.fg) or (is_dark and '#e0e0e0' or '#202020')
  local palette = { text, text, hex(api.nvim_get_hl(0, { name = 'LifeBorn', link = false }).fg) or text }
  for _, row in ipairs(game.source.rows) do
    for at = 2, #row.runs, 2 do
      for style = #palette, row.runs[at] do
        palette[style + 1] = hex(api.nvim_get_hl(namespace, { name = 'LifeStyle' .. style }).fg) or text
      end
    end
  end
  local background = hex(normal.bg) or (is_dark and '#1f1f1f' or '#ffffff')
  local name, daemon = fn.fnamemodify(path, ':~:.'), game.daemon ---@cast daemon -nil
  local params = { uri = game.uri, path = path, background = background, palette = palette }
  game:tell('Saving ' .. name)
  daemon.is_saving = true
  -- The file is still made, and told of, if the user quits meanwhile.
  local method = 'life/saveGif' ---@type any
  daemon.rpc.request(method, params, function(err)
    local message = err and err.message or 'Saved ' .. name
    daemon.is_saving = false
    if not game.is_over then
      return game:tell(message)
    end
    daemon:close()
    vim.notify(message)
  end)
end

---@param game life.Game
function M.save(game)
  ask.input(game, { prompt = 'Save a GIF as: ', default = 'life.gif', completion = 'file' }, function(answer)
    -- With no ending, a slip could name the user's own file.
    local path = vim.fs.abspath(answer:lower():find('%.gif$') and answer or answer .. '.gif')
    if not vim.uv.fs_stat(path) then
      return write(game, path)
    end
    ask.confirm(
      game,
      fn.fnamemodify(path, ':~:.') .. ' exists. Type ! to replace it.',
      function() write(game, path) end
    )
  end)
end

return M
