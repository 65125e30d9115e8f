-- Reads what the current window shows.

local api, fn = vim.api, vim.fn
local colors = require('life-ls.colors')
local M = {}

--- Rows and columns count from 0 at the window's top left.
---@alias life.Area { row: integer, col: integer, width: integer, height: integer }

---@class life.Row
---@field text string
---@field runs integer[] a length in bytes and a style for each part of the text
---@field line? integer the buffer's line that it shows, or that it is a virtual line above
---@field column? integer the line's virtual column at which it begins, from 0; a virtual line has none

---@class life.Source
---@field win integer
---@field buf integer
---@field tick integer `b:changedtick`
---@field first integer
---@field last integer
---@field rows life.Row[]
---@field area life.Area where the rows are
---@field whole life.Area all of the window's text
---@field above integer how many rows lie above the window
---@field is_block? boolean

--- Takes white-space marks and floating windows off the screen.
---@return fun() restore
local function clear_screen()
  local list, floats = vim.wo.list, {}
  for _, win in ipairs(api.nvim_tabpage_list_wins(0)) do
    local config = api.nvim_win_get_config(win)
    if config.relative ~= '' and not config.hide and win ~= fn.win_getid() then
      floats[#floats + 1] = win
      api.nvim_win_set_config(win, { hide = true })
    end
  end
  vim.cmd('noautocmd setlocal nolist | redraw')
  return function()
    vim.cmd(list and 'noautocmd setlocal list' or '')
    for _, win in ipairs(floats) do
      pcall(api.nvim_win_set_config, win, { hide = false })
    end
  end
end

--- A row's cells, without the indent guides before its line's text or the virtual text after it.
---@param row life.Row
---@param y integer the screen's row
---@param left integer the screen's column
---@param width integer
---@return string[] cells the right half of a wide character is empty
local function read_cells(row, y, left, width)
  local is_fold, cells = fn.foldclosed(row.line) > 0, {}
  local ending = fn.screenpos(0, row.line, fn.col({ row.line, '$' }))
  local from, to = fn.indent(row.line) - row.column, ending.row == y and ending.col - left or width
  for x = 0, width - 1 do
    cells[x + 1] = (is_fold or from <= x and x < to) and fn.screenstring(y, left + x) or ' '
  end
  cells[1] = cells[1] == '' and ' ' or cells[1]
  local indent = vim.wo.wrap and row.column > 0 and table.concat(cells):match('^( *)' .. vim.pesc(vim.o.showbreak))
  for x = 1, indent and #indent + fn.strwidth(vim.o.showbreak) or 0 do
    cells[x] = ' '
  end
  -- A fold is filled out, and a line that runs out of the window ends in a mark.
  local is_cut = vim.wo.wrap and ending.row == 0 and table.concat(cells):find('@@@$')
  local filler = is_fold and (vim.opt.fillchars:get().fold or '·-') or is_cut and '@' or ''
  while #cells > 0 and (' ' .. filler):find(cells[#cells], 1, true) and cells[#cells] ~= '' do
    cells[#cells] = nil
  end
  return cells
end

---@param from? integer
---@param width? integer
---@return life.Source
local function read(from, width)
  local paint = colors.reader()
  local info, view, border = fn.getwininfo(fn.win_getid())[1], fn.winsaveview(), api.nvim_win_get_config(0).border
  local whole = { row = 0, col = info.textoff, width = math.max(info.width - info.textoff, 1), height = info.height }
  from, width = from or 0, width or whole.width
  local function side(index) return type(border) == 'table' and border[index] ~= '' and 1 or 0 end
  local top, left = info.winrow + info.winbar + side(2), info.wincol + info.textoff + side(8) + from
  local rows = {} ---@type life.Row[]
  for y = 1, info.height do
    local wanted = y - view.topfill
    local span = { start_row = view.topline - 1, start_vcol = view.skipcol, end_row = -1 }
    local upto = api.nvim_win_text_height(0, vim.tbl_extend('keep', span, { max_height = math.max(wanted, 1) }))
    if upto.all < wanted then
      break
    end
    local own = api.nvim_win_text_height(0, { start_row = upto.end_row, start_vcol = 0, end_row = upto.end_row })
    local index = own.all - 1 - (upto.all - wanted)
    rows[y] = { text = '', runs = {}, line = upto.end_row + 1 }
    if index >= 0 and wanted > 0 then
      rows[y].column = view.leftcol + index * whole.width + from
      local cells = read_cells(rows[y], top + y - 1, left, width)
      rows[y].text = table.concat(cells)
      paint(rows[y], cells, top + y - 1, left)
    end
  end
  return {
    win = info.winid,
    buf = info.bufnr,
    tick = vim.b.changedtick,
    first = view.topline,
    last = math.max(rows[#rows].line, fn.foldclosedend(rows[#rows].line)),
    rows = rows,
    area = whole,
    whole = whole,
    above = 0,
  }
end

---@param from? integer the first column of the window's text to read, from 0
---@param width? integer
---@return life.Source
function M.capture(from, width)
  local restore = clear_screen()
  local ok, source = pcall(read, from, width)
  restore()
  assert(ok, source)
  return source
end

return M
