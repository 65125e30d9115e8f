local M = {}

function M.check()
  vim.health.start('life-ls')
  if vim.fn.has('nvim-0.12') == 0 then
    return vim.health.error('The plug-in needs Neovim 0.12 or later')
  end
  local problem ---@type string?
  local daemon = require('life-ls.daemon').start(
    function(message) problem = problem or message end,
    function(ready) ready:close() end
  )
  if vim.wait(10000, function() return daemon.is_closed or problem ~= nil end) and not problem then
    vim.health.ok(vim.fn.exepath('life-ls') .. ' answers')
  else
    vim.health.error(problem or 'life-ls does not answer', 'See :help life-ls-install')
  end
  daemon:close()
end

return M
