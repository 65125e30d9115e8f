-- The rows of a frame. The daemon's document never changes, so a frame's edits apply to its first text.

---@param lines string[] the document's
---@param frame table a command's result
---@return life.Row[]
return function(lines, frame)
  lines = vim.list_extend(vim.list_slice(lines), { '' })
  for edit in vim.iter(frame.edits):rev() do
    local from, to, old = edit.range.start, edit.range['end'], lines
    local text = old[from.line + 1]:sub(1, from.character) .. edit.newText .. old[to.line + 1]:sub(to.character + 1)
    lines = vim.list_extend(vim.list_slice(old, 1, from.line), vim.split(text, '\n', { plain = true }))
    vim.list_extend(lines, old, to.line + 2)
  end
  lines[#lines] = nil
  local rows = vim.tbl_map(function(text) return { text = text, runs = {} } end, lines)
  local born, ends = frame.born or {}, {}
  for at = 1, #born, 3 do
    local line, from, to = unpack(born, at, at + 2)
    vim.list_extend(rows[line + 1].runs, { from - (ends[line] or 0), 1, to - from, 2 })
    ends[line] = to
  end
  return rows
end
