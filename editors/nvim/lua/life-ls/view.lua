-- The picture, in a floating window that lies exactly over its text, and the prompt.
-- The user's own window stays as it is underneath, so there is nothing to put back.

local api, fn = vim.api, vim.fn
local namespace = api.nvim_create_namespace('life-ls')

---@class life.View
---@field source life.Source
---@field area life.Area
---@field win integer
---@field buf integer
---@field previous integer the window of CTRL-W p
---@field prompt_buf integer
---@field prompt_win? integer
local View = {}
View.__index = View

--- Runs `change` unseen by the user's autocommands, some of which save or format a buffer that is left.
---@param change fun()
local function unseen(change)
  local ignored = vim.o.eventignore
  vim.o.eventignore = 'all'
  local ok, err = pcall(change)
  vim.o.eventignore = ignored
  assert(ok, err)
end

---@param buf integer
---@param enter boolean
---@param config vim.api.keyset.win_config
---@return integer
local function float(buf, enter, config)
  local win = api.nvim_open_win(
    buf,
    enter,
    vim.tbl_extend('keep', config, { style = 'minimal', border = 'none', noautocmd = true })
  )
  api.nvim_win_call(win, function()
    vim.cmd('noautocmd setlocal nowrap nofoldenable noscrollbind nocursorbind winfixbuf virtualedit=all')
    vim.cmd('noautocmd setlocal scrolloff=0 sidescrolloff=0 winblend=0 winbar= winhighlight=NormalFloat:Normal')
  end)
  return win
end

---@param source life.Source
---@return life.View
function View.open(source)
  api.nvim_set_hl(0, 'LifeBorn', { default = true, link = 'String' })
  api.nvim_set_hl(0, 'LifeEditing', { default = true, link = 'Pmenu' })
  local self = setmetatable({ source = source, area = source.area, previous = fn.win_getid(fn.winnr('#')) }, View)
  local row, col = fn.winline() - 1 - self.area.row, fn.wincol() - 1 - self.area.col
  unseen(function()
    self.buf, self.prompt_buf = api.nvim_create_buf(false, true), api.nvim_create_buf(false, true)
    vim.bo[self.buf].undolevels, vim.bo[self.prompt_buf].undolevels = -1, -1
    vim.bo[self.buf].tabstop = vim.bo.tabstop
    self.win = float(self.buf, true, self:place())
  end)
  self:draw(vim.tbl_map(function(it) return it.text end, source.rows))
  fn.winrestview({ topline = source.above + 1 })
  self:move_cursor(col, source.above + math.max(math.min(row, self.area.height - 1), 0))
  return self
end

--- The picture's place, cut down to a window that has shrunk.
---@return vim.api.keyset.win_config
function View:place()
  local area, win = self.area, self.source.win
  local width = math.max(math.min(area.width, api.nvim_win_get_width(win) - area.col), 1)
  local height = math.max(math.min(area.height, fn.winheight(win) - area.row), 1)
  local zindex = (api.nvim_win_get_config(win).zindex or 44) + 1
  return { relative = 'win', win = win, row = area.row, col = area.col, width = width, height = height, zindex = zindex }
end

---@param rows string[]
---@param born? integer[] a row, a first column and an end column for each run of cells just born
---@param counts? string
function View:draw(rows, born, counts)
  api.nvim_buf_clear_namespace(self.buf, namespace, 0, -1)
  unseen(function()
    vim.bo[self.buf].modifiable = true
    api.nvim_buf_set_lines(self.buf, 0, -1, false, rows)
    vim.bo[self.buf].modifiable = false
  end)
  born = born or {}
  for at = 1, #born, 3 do
    api.nvim_buf_set_extmark(
      self.buf,
      namespace,
      born[at],
      born[at + 1],
      { end_col = born[at + 2], hl_group = 'LifeBorn' }
    )
  end
  if counts then
    local diagnostic =
      { lnum = 0, col = 0, message = counts, severity = vim.diagnostic.severity.INFO, source = 'life-ls' }
    local unmarked = { virtual_text = false, virtual_lines = false, signs = false, underline = false }
    vim.diagnostic.set(namespace, self.buf, { diagnostic }, unmarked)
  end
end

--- The cell under the cursor.
---@return integer x, integer y
function View:cursor()
  local position = fn.getcurpos(self.win)
  return position[3] + position[4] - 1, position[2] - 1
end

--- Moves to a cell, or to the nearest one in the picture.
---@param x integer
---@param y integer
function View:move_cursor(x, y)
  api.nvim_win_call(self.win, function()
    local line, column = math.max(math.min(y + 1, fn.line('$')), 1), math.max(math.min(x + 1, self.area.width), 1)
    vim.cmd(('noautocmd keepjumps normal! %dG%d|'):format(line, column))
  end)
end

---@param is_editing boolean
function View:mark_edge(is_editing)
  vim.wo[self.win][0].winhighlight = is_editing and 'NormalFloat:LifeEditing' or 'NormalFloat:Normal'
end

--- Shows `lines` over the command line, where a message that long would wait for Enter. With none it hides.
---@param lines? string[]
function View:prompt(lines)
  if not lines or api.nvim_get_current_win() ~= self.win or fn.mode() == 'c' then
    unseen(function() pcall(api.nvim_win_close, self.prompt_win or -1, true) end)
    return
  end
  local place = { relative = 'editor', anchor = 'SW', row = vim.o.lines, col = 0, width = vim.o.columns, height = 1 }
  api.nvim_buf_set_lines(self.prompt_buf, 0, -1, false, lines)
  if not api.nvim_win_is_valid(self.prompt_win or -1) then
    self.prompt_win = float(self.prompt_buf, false, vim.tbl_extend('keep', place, { focusable = false, zindex = 250 }))
    fn.win_execute(self.prompt_win, 'noautocmd setlocal wrap linebreak nobreakindent showbreak=NONE')
  end
  place.height = api.nvim_win_text_height(self.prompt_win, {}).all
  api.nvim_win_set_config(self.prompt_win, place)
end

--- Runs a program in a terminal over the whole editor, and comes back to the picture.
---@param command string[]
---@param keys string typed at it first
---@param on_exit fun()
function View:run(command, keys, on_exit)
  local buf = api.nvim_create_buf(false, true)
  self:prompt()
  float(
    buf,
    true,
    { relative = 'editor', row = 0, col = 0, width = vim.o.columns, height = vim.o.lines - 1, zindex = 100 }
  )
  local job = fn.jobstart(command, {
    term = true,
    on_exit = function()
      unseen(function()
        pcall(api.nvim_set_current_win, self.win)
        pcall(api.nvim_buf_delete, buf, { force = true })
      end)
      on_exit()
    end,
  })
  fn.chansend(job, keys)
  vim.cmd.startinsert()
end

function View:close()
  local is_current = api.nvim_get_current_win() == self.win
  vim.diagnostic.reset(namespace)
  unseen(function()
    for _, win in ipairs(is_current and { self.previous, self.source.win } or {}) do
      pcall(api.nvim_set_current_win, win)
    end
    for _, win in ipairs({ self.win, self.prompt_win }) do
      pcall(api.nvim_win_close, win, true)
    end
    for _, buf in ipairs({ self.buf, self.prompt_buf }) do
      pcall(api.nvim_buf_delete, buf, { force = true })
    end
  end)
end

return View
