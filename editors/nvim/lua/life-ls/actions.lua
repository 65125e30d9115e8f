-- The actions that the daemon leaves to its client, by their names in the protocol.

local api, fn = vim.api, vim.fn

---@type table<string, fun(game: life.Game)>
local M = {}

function M.quit(game) require('life-ls.rewind').quit(game) end

function M.pause(game) require('life-ls.edit').begin(game) end

function M.keep(game) require('life-ls.keep').keep(game) end

function M.setRule(game) require('life-ls.rule').choose(game) end

function M.saveGif(game) require('life-ls.gif').save(game) end

function M.help(game)
  game.notice = {}
  for _, binding in ipairs(game.bindings) do
    local keys = binding.action == 'digit' and '0-9' or table.concat(binding.keys, ' ')
    game.notice[#game.notice + 1] = keys ~= '' and ('%-12s%s'):format(keys, binding.help) or nil
  end
  game:show_prompt()
end

--- Opens a copy of the universe in one of the terminal programs of life-ls, over the whole editor.
---@param game life.Game
---@param program string
---@param keys string typed at it first
local function visit(game, program, keys)
  local path = fn.tempname() .. '.mc'
  game:act('halt')
  require('life-ls.ask').daemon(game, 'life/save', { uri = game.uri, path = path }, function()
    local place = { relative = 'editor', row = 0, col = 0, width = vim.o.columns, height = vim.o.lines, zindex = 100 }
    local _, buf = require('life-ls.view').float(place, true)
    local function come_back()
      vim.cmd(('noautocmd call win_gotoid(%d)'):format(game.view.win))
      pcall(api.nvim_buf_delete, buf, { force = true })
    end
    game:show_prompt()
    fn.chansend(fn.jobstart({ 'life-ls', program, path }, { term = true, on_exit = come_back }), keys)
    vim.cmd.startinsert()
  end)
end

function M.canvas(game) visit(game, 'play', 'c') end

function M.workbench(game) visit(game, 'workbench', '') end

return M
