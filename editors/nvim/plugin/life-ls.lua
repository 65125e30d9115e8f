vim.api.nvim_create_user_command(
  'Life',
  function(command) require('life-ls.start').command(command) end,
  { range = true, bang = true, bar = true, desc = "Play Conway's Life on the range, or on what the window shows" }
)

-- The option may be set at any time. Until then nothing is loaded.
vim.api.nvim_create_autocmd('SafeState', {
  group = vim.api.nvim_create_augroup('life-ls.screensaver', {}),
  callback = function()
    if vim.g.life_ls_screensaver then
      require('life-ls.screensaver').enable()
      return true
    end
  end,
})
