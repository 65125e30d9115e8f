local M = {}

function M.check()
  vim.health.start('life-ls')
  if vim.fn.has('nvim-0.12') == 0 then
    return vim.health.error('The plug-in needs Neovim 0.12 or later')
  end
  local problem, is_ready ---@type string?, boolean?
  local daemon = require('life-ls.daemon').start(
    function(message) problem = problem or message end,
    function() is_ready = true end
  )
  vim.wait(10000, function() return is_ready or problem ~= nil end)
  if is_ready then
    vim.health.ok(vim.fn.exepath('life-ls') .. ' answers')
  else
    vim.health.error(problem or 'life-ls does not answer', 'See :help life-ls-install')
  end
  if daemon then
    daemon:close()
  end
end

return M
