-- Asks the daemon whether the lines to play on stand for a pattern.

local api = vim.api
local M = {}

local PATTERN_FILE = vim.regex([[\v\c\.(rle|cells|life?|life10[56]|mc|apg|apgcode|l)$]])
--- Any other file has no pattern this large, and closed folds can make a screen of a whole file.
local MOST_BYTES = 2 ^ 18

---@param daemon life.Daemon
---@param source life.Source
---@param on_answer fun(uri: string?) is given the document that the daemon has of them, if they do
function M.find(daemon, source, on_answer)
  local name, first, last = api.nvim_buf_get_name(source.buf), source.first - 1, source.last
  local size = api.nvim_buf_get_offset(source.buf, last) - api.nvim_buf_get_offset(source.buf, first)
  local is_pattern_file = PATTERN_FILE:match_str(name)
  if source.is_block or size > MOST_BYTES and not is_pattern_file then
    return on_answer()
  elseif is_pattern_file then
    first, last = 0, -1
  end
  local uri = 'life-copy:/source' .. (name:match('%.%w+$') or '')
  local lines = api.nvim_buf_get_lines(source.buf, first, last, false)
  daemon:open(uri, lines)
  local range = { start = { line = 0, character = 0 }, ['end'] = { line = #lines, character = 0 } }
  local place = { textDocument = { uri = uri }, range = range, context = { diagnostics = {} } }
  daemon:request('textDocument/codeAction', place, function(commands)
    on_answer(vim.iter(commands or {}):any(function(it) return it.command == 'life.open' end) and uri or nil)
  end)
end

return M
