-- The only code that writes to the user's buffer.

local api, fn = vim.api, vim.fn
local ask = require('life-ls.ask')
local bytes_before = require('life-ls.range').bytes_before
local M = {}

--- The buffer as a document: its URI, its text, and the range of the picture's lines.
---@param source life.Source
---@return string uri, string text, lsp.Range range
local function document(source)
  local is_named = api.nvim_buf_get_name(source.buf) ~= ''
  local lines = api.nvim_buf_get_lines(source.buf, 0, -1, false)
  local ending = vim.bo[source.buf].fileformat == 'dos' and '\r\n' or '\n'
  local text = table.concat(lines, ending) .. (vim.bo[source.buf].endofline and ending or '')
  local last = math.min(source.last, #lines)
  local range = {
    start = { line = math.min(source.first, last) - 1, character = 0 },
    ['end'] = { line = last - 1, character = #lines[last] },
  }
  return is_named and vim.uri_from_bufnr(source.buf) or 'untitled:' .. source.buf, text, range
end

--- The lines that `picture` would leave in the buffer, and the text that it would cover.
---@param source life.Source
---@param picture string[]
---@return string[] lines, string covered
local function compose(source, picture)
  local lines = api.nvim_buf_get_lines(source.buf, source.first - 1, source.last, false)
  if not source.is_block then
    local rows = vim.list_slice(picture)
    while #rows > #lines and rows[#rows] == '' do
      rows[#rows] = nil
    end
    return rows, table.concat(lines)
  end
  local covered = ''
  -- Virtual columns depend on the window's options. Going backwards keeps those of a wrapped line valid.
  api.nvim_win_call(source.win, function()
    for y = #source.rows, 1, -1 do
      local row, index = source.rows[y], source.rows[y].line - source.rows[1].line + 1
      if row.column and lines[index] then
        local line = lines[index]
        local from = bytes_before(row.line, row.column)
        local to = bytes_before(row.line, row.column + source.area.width)
        local left, ending = fn.virtcol({ row.line, from + 1 }, true)[1] - 1, fn.col({ row.line, '$' }) - 1
        local cells = (' '):rep(row.column - left) .. picture[y]:sub(math.max(left - row.column, 0) + 1)
        if to == ending then
          cells = cells:gsub(' +$', '')
        else
          local width = to > from and fn.virtcol({ row.line, to }) - left or 0
          cells = (cells .. (' '):rep(width)):sub(1, width)
        end
        covered = line:sub(from + 1, to) .. covered
        lines[index] = line:sub(1, from) .. cells .. line:sub(to + 1)
      end
    end
  end)
  return lines, covered
end

--- Why the user must be asked first, if so.
---@param source life.Source
---@param picture string[]
---@return string?
local function doubt(source, picture)
  if vim.b[source.buf].changedtick ~= source.tick then
    return 'The buffer has changed during the game.'
  end
  for y, row in ipairs(source.is_block and source.rows or {}) do
    if y > 1 and row.line == source.rows[y - 1].line and row.text .. picture[y] ~= '' then
      return 'The lines are wrapped, so the picture covers more than the block.'
    end
  end
  local shown = table.concat(vim.tbl_map(function(row) return row.text end, source.rows))
  if select(2, compose(source, picture)):gsub('%s', '') ~= shown:gsub('%s', '') then
    return 'The picture covers text that is folded, concealed or out of view.'
  end
end

--- Puts the buffer's text in the journal, and then the picture in the buffer as one step of undo.
---@param game life.Game
---@param picture string[]
local function write(game, picture)
  local source = game.source
  local uri, text, range = document(source)
  local tick = vim.b[source.buf].changedtick
  if not vim.bo[source.buf].modifiable then
    return game:tell("The buffer is not 'modifiable', so the picture cannot be kept")
  end
  ask.daemon(game, 'life/journal', { uri = uri, text = text, range = range }, function(entry)
    if vim.b[source.buf].changedtick ~= tick then
      return game:tell('The buffer has just changed, so the picture is not kept')
    end
    local lines = compose(source, picture)
    -- Setting the option closes the step of undo that is open.
    api.nvim_buf_call(source.buf, function() vim.cmd('noautocmd let &l:undolevels = &l:undolevels') end)
    api.nvim_buf_set_lines(source.buf, source.first - 1, source.last, false, lines)
    game:quit('Kept. For your text: u' .. (entry.id ~= vim.NIL and ', or life-ls recover ' .. entry.id or ''))
  end)
end

---@param game life.Game
function M.keep(game)
  local source, picture = game.source, api.nvim_buf_get_lines(game.view.buf, 0, -1, false)
  local reason = doubt(source, picture)
  if not reason then
    return write(game, picture)
  end
  local question = ('%s Type ! to write over lines %d to %d.'):format(reason, source.first, source.last)
  ask.confirm(game, question, function() write(game, picture) end)
end

return M
