-- Reads the part of the screen that a range or a Visual block stands for.

local fn = vim.fn
local screen = require('life-ls.screen')
local M = {}

--- How many bytes of a line begin before a virtual column, which counts from 0.
---@param line integer
---@param column integer
---@return integer
function M.bytes_before(line, column)
  local last = column > 0 and fn.virtcol2col(0, line, column) or 0
  -- A character also owns the columns of the 'showbreak' and the indent before it.
  if last == 0 or fn.virtcol({ line, last }, true)[1] > column then
    return math.max(last - 1, 0)
  end
  return last - 1 + #fn.matchstr(fn.getline(line), '\\_.', last - 1)
end

--- The columns of the window's text that the last Visual block takes.
---@return integer from, integer width
local function block_columns()
  local view, info = fn.winsaveview(), fn.getwininfo(fn.win_getid())[1]
  local width = math.max(info.width - info.textoff, 1)
  vim.cmd('noautocmd normal! gv')
  local columns = vim.tbl_map(
    function(column) return vim.wo.wrap and (column - 1) % width or column - 1 - view.leftcol end,
    vim.list_extend(fn.virtcol('v', true) --[[@as table]], fn.virtcol('.', true) --[[@as table]])
  )
  local to = fn.winsaveview().curswant == vim.v.maxcol and width or math.max(unpack(columns)) + 1
  vim.cmd('noautocmd normal! \27')
  fn.winrestview(view)
  local from = math.min(math.max(math.min(unpack(columns)), 0), width - 1)
  return from, math.max(math.min(to, width) - from, 1)
end

--- Spells out tabs, and characters that do not print.
---@param text string
---@return string
local function as_shown(text)
  local shown = ''
  for part, tab in text:gmatch('([^\t]*)(\t?)') do
    shown = shown .. fn.strtrans(part)
    shown = shown .. (' '):rep(fn.strdisplaywidth(tab, fn.strwidth(shown)))
  end
  return shown
end

--- One row for each line, or closed fold, that is outside the window.
---@param line integer
---@param last integer
---@param from? integer
---@param width? integer
---@return life.Row[]
local function unseen_rows(line, last, from, width)
  local rows, column = {}, fn.winsaveview().leftcol + (from or 0)
  while line <= last do
    local text = fn.getline(line)
    if width then
      text = text:sub(M.bytes_before(line, column) + 1, M.bytes_before(line, column + width))
    end
    rows[#rows + 1] = { text = as_shown(text), runs = {}, line = line, column = column }
    line = math.max(line, fn.foldclosedend(line)) + 1
  end
  return rows
end

---@param command vim.api.keyset.create_user_command.command_args
---@return life.Source
function M.capture(command)
  local first, last = math.max(command.line1, 1), math.max(command.line2, 1)
  local is_visual = command.range == 2 and first == fn.line("'<") and last == fn.line("'>")
  if fn.mode():find('[vV\22]') then
    vim.cmd('normal! \27')
    first, last, is_visual = fn.line("'<"), fn.line("'>"), true
  end
  first, last = fn.foldclosed(first) > 0 and fn.foldclosed(first) or first, math.max(last, fn.foldclosedend(last))
  local from, width
  if is_visual and fn.visualmode() == '\22' then
    from, width = block_columns()
  end

  local source = screen.capture(from, width)
  local rows = unseen_rows(first, math.min(last, source.first - 1), from, width)
  local above, top = #rows, nil
  for y, row in ipairs(source.rows) do
    if first <= row.line and row.line <= last and (top or row.column) then
      top, rows[#rows + 1] = top or y - 1, row
    end
  end
  local shown = #rows - above
  vim.list_extend(rows, unseen_rows(math.max(first, source.last + 1), last, from, width))
  source.area = {
    row = top or 0,
    col = source.whole.col + (from or 0),
    width = width or source.whole.width,
    height = top and shown or math.min(#rows, source.whole.height),
  }
  source.first, source.last, source.is_block = first, last, width ~= nil
  source.rows, source.above = rows, top and above or 0
  return source
end

return M
