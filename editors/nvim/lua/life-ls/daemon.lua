-- A private connection to `life-ls`. It is no client of `vim.lsp`, so no set-up or handler of the user's meets it.

---@class life.Daemon
---@field rpc vim.lsp.rpc.PublicClient
---@field fail fun(message: string)
---@field is_closed? boolean
---@field is_saving? boolean the process then outlives the connection, until it is closed again
local Daemon = {}
Daemon.__index = Daemon

---@param fail fun(message: string) is told of an error that nobody else handles, and of the daemon's end
---@param on_ready fun(bindings: { action: string, keys: string[], help: string }[])
---@return life.Daemon?
function Daemon.start(fail, on_ready)
  if vim.fn.executable('life-ls') == 0 then
    return fail('life-ls is not on the PATH')
  end
  local rpc = vim.lsp.rpc.start({ 'life-ls' }, {
    notification = function(method, params)
      if method == 'window/showMessage' then
        vim.notify(params.message)
      end
    end,
    on_exit = vim.schedule_wrap(function() fail('life-ls has stopped; your text is as it was') end),
    on_error = function(_, err) fail('life-ls cannot be understood: ' .. tostring(err)) end,
    server_request = function() return vim.NIL end,
  })
  local self = setmetatable({ rpc = rpc, fail = fail }, Daemon)
  local capabilities = { general = { positionEncodings = { 'utf-8' } } }
  local hello = { processId = vim.fn.getpid(), capabilities = capabilities, initializationOptions = { managed = true } }
  self:request('initialize', hello, function()
    rpc.notify('initialized', vim.empty_dict())
    self:request(
      'life/actions',
      { dialect = 'standard', surface = 'text' },
      on_ready,
      function() fail('this life-ls is older than the plug-in') end
    )
  end)
  return self
end

--- Neither callback is called for a request that is cancelled, or once the connection is closed.
---@param method string
---@param params table?
---@param on_result fun(result: any)
---@param on_error? fun(message: string)
function Daemon:request(method, params, on_result, on_error)
  self.rpc.request(method --[[@as any]], params, function(err, result)
    if err and not self.is_closed then
      (on_error or self.fail)(err.message)
    elseif not self.is_closed then
      on_result(result)
    end
  end)
end

---@param command string
---@param arguments table
---@param on_result fun(result: any)
---@param on_error? fun(message: string)
function Daemon:execute(command, arguments, on_result, on_error)
  self:request('workspace/executeCommand', { command = command, arguments = { arguments } }, on_result, on_error)
end

---@param uri string
---@param lines string[]
function Daemon:open(uri, lines)
  local document = { uri = uri, languageId = '', version = 0, text = table.concat(lines, '\n') .. '\n' }
  self.rpc.notify('textDocument/didOpen', { textDocument = document })
end

function Daemon:close()
  self.is_closed = true
  if not self.is_saving then
    self.rpc.terminate()
  end
end

return Daemon
