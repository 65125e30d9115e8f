-- All that a game must leave as it found it, for the tests to compare.
local api, fn = vim.api, vim.fn

local events = {}
api.nvim_create_autocmd({ 'BufLeave', 'BufEnter', 'BufWritePre', 'TextChanged', 'BufModifiedSet' }, {
  pattern = '*.*',
  callback = function(event) events[#events + 1] = event.event end,
})

return function()
  local options, registers = {}, {}
  for name in pairs(api.nvim_get_all_options_info()) do
    options[name] = vim.o[name]
  end
  for name in ('"0123456789abceknpqrwy-./'):gmatch('.') do
    registers[name] = fn.getreg(name)
  end
  local hooks = {}
  for _, hook in ipairs(api.nvim_get_autocmds({})) do
    -- Those of Neovim's own modules come and go.
    local file = type(hook.callback) == 'function' and debug.getinfo(hook.callback, 'S').source or ''
    if hook.event ~= 'SafeState' and not (file:find('^@vim/') or file:find('/runtime/', 1, true)) then
      hooks[#hooks + 1] = hook.event .. ' ' .. (hook.group_name or hook.pattern)
    end
  end
  return {
    lines = api.nvim_buf_get_lines(0, 0, -1, true),
    tick = vim.b.changedtick,
    undo = fn.undotree().seq_last,
    view = fn.winsaveview(),
    folds = vim.tbl_map(fn.foldclosed, fn.range(1, fn.line('$'))),
    buffers = api.nvim_list_bufs(),
    windows = { api.nvim_list_wins(), fn.winnr(), fn.winnr('#') },
    alternate = fn.bufnr('#'),
    jumps = fn.getjumplist(),
    marks = { fn.getpos("''"), fn.getpos("'["), fn.getpos("'.") },
    maps = { #api.nvim_get_keymap(''), #api.nvim_buf_get_keymap(0, '') },
    mode = { fn.mode(true), fn.reg_recording() },
    diagnostics = #vim.diagnostic.get(),
    error = vim.v.errmsg,
    options = options,
    registers = registers,
    hooks = hooks,
    events = events,
  }
end
