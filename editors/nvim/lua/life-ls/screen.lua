-- Reads what the current window shows of a range.

local api, fn = vim.api, vim.fn
local M = {}

--- Where a picture lies. Rows and columns count from 0 at the top left of the window's text.
---@class life.Area
---@field row integer
---@field col integer
---@field width integer
---@field height integer

--- One row of the picture, and the part of a buffer line that it stands for.
---@class life.Row
---@field text string
---@field line integer
---@field column? integer the line's virtual column at which the row begins, from 0; a virtual line has none

---@class life.Source
---@field win integer
---@field buf integer
---@field tick integer `b:changedtick`
---@field first integer
---@field last integer
---@field is_block boolean
---@field rows life.Row[]
---@field above integer how many rows lie above the window
---@field area life.Area
---@field whole life.Area all of the window's text

--- The lines, and for a visual block its corners' virtual columns, counted from 1.
---@param command vim.api.keyset.create_user_command.command_args
---@return integer? first, integer? last, integer[]? corners
local function selection(command)
  local is_visual = fn.mode():find('[vV\22]') ~= nil
  if is_visual then
    vim.cmd('normal! \27')
  end
  local first, last = fn.line("'<"), fn.line("'>")
  if not is_visual and (command.range < 2 or command.line1 ~= first or command.line2 ~= last) then
    return command.range > 0 and math.max(command.line1, 1) or nil,
      command.range > 0 and math.max(command.line2, 1) or nil
  elseif fn.visualmode() ~= '\22' then
    return first, last
  end
  local view = fn.winsaveview()
  vim.cmd('noautocmd normal! gv')
  local corners = vim.list_extend(fn.virtcol('v', true) --[[@as table]], fn.virtcol('.', true) --[[@as table]])
  corners[5] = fn.winsaveview().curswant == vim.v.maxcol and vim.v.maxcol or nil
  vim.cmd('noautocmd normal! \27')
  fn.winrestview(view)
  return first, last, corners
end

--- Runs `read` on a screen with no white-space marks, and no floating window in the way.
---@param read fun()
local function on_plain_screen(read)
  local floats = vim.tbl_filter(function(win)
    local config = api.nvim_win_get_config(win)
    return config.relative ~= '' and not config.hide and win ~= api.nvim_get_current_win()
  end, api.nvim_tabpage_list_wins(0))
  local function show(is_plain, list)
    vim.cmd('noautocmd setlocal ' .. (list and 'list' or 'nolist'))
    for _, win in ipairs(floats) do
      pcall(api.nvim_win_set_config, win, { hide = is_plain })
    end
  end
  local list = vim.wo.list
  show(true, false)
  vim.cmd.redraw()
  local ok, err = pcall(read)
  show(false, list)
  assert(ok, err)
end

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

--- One row of the screen, without the indent guides before its line's text or the virtual text after it.
---@param line integer
---@param column integer the virtual column at the window's left edge
---@param y integer the screen's row
---@param x integer the screen's column at the window's left edge
---@param area life.Area
---@return string
local function read_row(line, column, y, x, area)
  local is_fold = fn.foldclosed(line) > 0
  local ending = fn.screenpos(0, line, fn.col({ line, '$' }))
  local from, to = fn.indent(line) - column, ending.row == y and ending.col - x or math.huge
  local cells = {}
  for col = area.col, area.col + area.width - 1 do
    cells[#cells + 1] = (is_fold or from <= col and col < to) and fn.screenstring(y, x + col) or ' '
  end
  local text = table.concat(cells)
  if is_fold then
    text = fn.trim(text, vim.opt.fillchars:get().fold or '·-', 2)
  elseif vim.wo.wrap and column > 0 and vim.o.showbreak ~= '' then
    text = text:gsub('^( *)' .. vim.pesc(vim.o.showbreak), '%1' .. (' '):rep(fn.strwidth(vim.o.showbreak)))
  end
  return (text:gsub(' +$', ''))
end

---@param command vim.api.keyset.create_user_command.command_args
---@return life.Source
function M.capture(command)
  local first, last, corners = selection(command)
  local source = { win = api.nvim_get_current_win(), buf = api.nvim_get_current_buf(), rows = {}, above = 0 }
  source.tick, source.is_block = vim.b.changedtick, corners ~= nil
  on_plain_screen(function()
    local info, view = fn.getwininfo(source.win)[1], fn.winsaveview()
    local width, height = math.max(info.width - info.textoff, 1), info.height
    local border = api.nvim_win_get_config(0).border
    local function side(index) return type(border) == 'table' and border[index] ~= '' and 1 or 0 end
    local top, left = info.winrow + info.winbar + side(2), info.wincol + info.textoff + side(8)
    local area = { col = 0, width = width, height = 0 }
    if corners then
      local columns = vim.tbl_map(
        function(column)
          return (vim.wo.wrap and column < vim.v.maxcol) and (column - 1) % width or column - 1 - view.leftcol
        end,
        corners
      )
      area.col = math.min(math.max(math.min(unpack(columns)), 0), width - 1)
      area.width = math.max(math.min(math.max(unpack(columns)) + 1, width) - area.col, 1)
    end
    local line, y = math.min(first or view.topline, view.topline), 0
    while line <= (last or fn.line('$')) and (last or y < height) do
      line = fn.foldclosed(line) > 0 and fn.foldclosed(line) or line
      local ending = math.max(line, fn.foldclosedend(line))
      local is_chosen, is_top = ending >= (first or 1), line == view.topline
      local function add(text, column)
        source.first, source.last = source.first or line, ending
        source.rows[#source.rows + 1] = { text = text, line = line, column = column and column + area.col }
      end
      if line >= view.topline and y < height then
        local skipped = is_top and view.skipcol or 0
        local size = api.nvim_win_text_height(0, { start_row = line - 1, end_row = line - 1 })
        local count, filler = size.all - size.fill - math.ceil(skipped / width), is_top and view.topfill or size.fill
        for index = -filler, math.min(count, height - y - filler) - 1 do
          local column = view.leftcol + skipped + index * width
          if is_chosen and (index >= 0 or area.row) then
            area.row, area.height = area.row or y, area.height + 1
            local text = index >= 0 and read_row(line, column, top + y, left, area) or ''
            -- A line that runs out of the window ends in a mark.
            add(y == height - 1 and index < count - 1 and text:gsub(' *@@@$', '') or text, index >= 0 and column or nil)
          end
          y = y + 1
        end
      elseif is_chosen then
        local text, column = fn.getline(line), area.col + view.leftcol
        if corners then
          text = text:sub(M.bytes_before(line, column) + 1, M.bytes_before(line, column + area.width))
        end
        add(text:gsub('[^\t]+', fn.strtrans), view.leftcol)
        source.above = source.above + (line < view.topline and 1 or 0)
      end
      line = ending + 1
    end
    source.whole = { row = 0, col = info.textoff, width = width, height = height }
    if not area.row then
      source.above, area.height = 0, math.min(#source.rows, height)
    end
    area.row, area.col, area.height = area.row or 0, area.col + info.textoff, math.max(area.height, 1)
    source.area = first and area or source.whole
  end)
  return source
end

return M
