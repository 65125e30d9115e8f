-- Choosing a rule: the names complete, and those that look good on text are listed above the command line.

local api = vim.api
local ask = require('life-ls.ask')
local M = {}

local rules = {} ---@type { name: string, rule: string, description?: string }[]

---@param typed string
---@return string[]
function M.complete(_, typed)
  local names = vim.tbl_map(function(rule) return rule.name end, rules)
  return vim.tbl_filter(function(name) return vim.startswith(name:lower(), typed:lower()) end, names)
end

--- Shows the rules that have a line about them.
---@return fun() close
local function show_list()
  local lines, width = {}, 0
  local described = vim.tbl_filter(function(rule) return rule.description end, rules)
  for _, rule in ipairs(described) do
    width = math.max(width, #rule.name + 2)
  end
  for index, rule in ipairs(described) do
    lines[index] = rule.name .. (' '):rep(width - #rule.name) .. rule.description
  end
  local row = vim.o.lines - math.max(vim.o.cmdheight, 1)
  local place = { relative = 'editor', anchor = 'SW', row = row, col = 0, width = vim.o.columns, height = #lines }
  local win, buf = require('life-ls.view').float(place, false)
  api.nvim_buf_set_lines(buf, 0, -1, false, lines)
  vim.fn.matchadd('Title', ('^.\\{%d}'):format(width), 0, -1, { window = win })
  vim.cmd.redraw()
  return function() pcall(api.nvim_win_close, win, true) end
end

---@param game life.Game
function M.choose(game)
  local function set(rule) game:act('setRule', rule) end
  ask.daemon(game, 'life/rules', nil, function(answer)
    rules = answer
    local options =
      { prompt = 'Rule (Tab completes): ', completion = "customlist,v:lua.require'life-ls.rule'.complete" }
    ask.input(game, options, set, show_list())
  end)
end

return M
