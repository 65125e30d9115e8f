-- A private connection to `life-ls`. It is no client of `vim.lsp`, so no set-up or handler of the user's meets it.

---@alias life.Binding { action: string, keys: string[], help: string }

---@class life.Daemon
---@field rpc? vim.lsp.rpc.PublicClient
---@field fail fun(message: string)
---@field bindings life.Binding[] the table of actions
---@field is_closed? boolean
---@field opened? string the text of the last `life/open`
local Daemon = {}
Daemon.__index = Daemon

---@param fail fun(message: string) is told of an error that nobody else handles, and of the daemon's end
---@param on_ready fun(daemon: life.Daemon)
---@return life.Daemon
function Daemon.start(fail, on_ready)
  local self = setmetatable({ fail = fail, bindings = {} }, Daemon)
  local function stop(message) return self.is_closed or fail(message) end
  if vim.fn.executable('life-ls') == 0 then
    vim.schedule_wrap(stop)('life-ls is not on the PATH')
    return self
  end
  self.rpc = vim.lsp.rpc.start({ 'life-ls' }, {
    notification = function(method, params)
      if method == 'life/open' then
        self.opened = params.text
      elseif method == 'life/ended' then
        stop(params.message)
      elseif method == 'window/showMessage' then
        vim.notify(params.message)
      end
    end,
    on_exit = function() vim.schedule_wrap(stop)('life-ls has stopped; your text is as it was') end,
    on_error = function(_, err) stop('life-ls cannot be understood: ' .. tostring(err)) end,
    server_request = function() return vim.NIL end,
  })
  local capabilities = { general = { positionEncodings = { 'utf-8' } } }
  local hello = { processId = vim.fn.getpid(), capabilities = capabilities, initializationOptions = { managed = true } }
  self:request('initialize', hello, function()
    self:notify('initialized', vim.empty_dict())
    self:request('life/actions', { dialect = 'standard', surface = 'text' }, function(bindings)
      self.bindings = bindings
      on_ready(self)
    end, function() fail('this life-ls is older than the plug-in') end)
  end)
  return self
end

--- Neither callback is called for a request that is cancelled, or once the connection is closed.
---@param method string
---@param params table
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

---@param method string
---@param params table
function Daemon:notify(method, params)
  self.rpc.notify(method --[[@as any]], params)
end

---@param uri string
---@param text string
function Daemon:open(uri, text)
  self:notify('textDocument/didOpen', { textDocument = { uri = uri, languageId = '', version = 0, text = text } })
end

--- Finds the pattern that a range of a document stands for, as the text of a pattern file.
---@param uri string
---@param text string
---@param range lsp.Range
---@param on_found fun(pattern: string?)
function Daemon:find_pattern(uri, text, range, on_found)
  self:open(uri, text)
  local place = { textDocument = { uri = uri }, range = range, context = { diagnostics = {} } }
  self:request('textDocument/codeAction', place, function(commands)
    local play = vim.iter(commands or {}):find(function(it) return it.command == 'life.open' end)
    if not play then
      return on_found(nil)
    end
    self:request('workspace/executeCommand', play, function()
      -- The notification and the answer may come in either order.
      vim.wait(5000, function() return self.opened ~= nil end, 1)
      on_found(self.opened)
    end)
  end)
end

function Daemon:close()
  self.is_closed = true
  if self.rpc then
    self.rpc.terminate()
  end
end

return Daemon
