vim.api.nvim_create_user_command(
  'Life',
  function(command) require('life-ls.start').command(command) end,
  { range = true, bang = true, bar = true, desc = "Play Conway's Life on the range, or on what the window shows" }
)
