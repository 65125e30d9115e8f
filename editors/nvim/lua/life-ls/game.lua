-- One game: it sends what the user does to the daemon, and draws what comes back.

local api, fn = vim.api, vim.fn

--- Above this many generations a second, the colour of births is only a flicker.
local BIRTHS_SPEED = 60
--- The actions that cut a long step short.
local URGENT = { playOrHalt = true, cancel = true, pause = true, keep = true }
--- The actions after which keys may mean something else, and how long the next key waits to learn what.
local MODAL, PATIENCE_MS = { cancel = true, pause = true, keep = true, setRule = true, saveGif = true }, 1000

---@class life.Game
---@field source life.Source
---@field view life.View
---@field daemon? life.Daemon
---@field bindings { action: string, keys: string[], help: string }[]
---@field queue table[] the inputs that have not been sent
---@field uri? string the copy's, once the daemon has it
---@field latest? table the arguments of the last command, until it is answered
---@field frame table the last command's result
---@field mode? { press: fun(key: string), prompt: string } takes the keys, to edit or to ask; Escape ends it
---@field notice? string[] shown above the prompt until the next key or rewind
---@field timer uv.uv_timer_t
---@field is_over? boolean
---@field is_rewinding? boolean
---@field is_dragging? boolean
local Game = {}
Game.__index = Game

---@param source life.Source
---@param view life.View
---@param inputs table[]
---@return life.Game
function Game.new(source, view, inputs)
  local self = setmetatable({ source = source, view = view, queue = inputs, timer = assert(vim.uv.new_timer()) }, Game)
  self.bindings = { { action = 'quit', keys = { 'q' }, help = 'quit' } }
  self.frame = { report = { prompt = 'Starting life-ls (q to quit)' } }
  return self
end

--- Whether `g:life_ls_NAME` is on. Vim script says no with 0.
---@param name string
---@param default boolean
---@return boolean
function Game.setting(name, default)
  local value = vim.F.if_nil(vim.g['life_ls_' .. name], default)
  return value ~= false and value ~= 0
end

function Game:show_prompt()
  if self.is_over then
    return
  end
  local lines, status = vim.list_slice(self.notice or {}), self.frame.status
  local prompt = self.mode and self.mode.prompt or self.frame.report.prompt
  lines[#lines + 1] = status and status.message .. '. ' .. prompt or prompt
  local is_watched = (fn.win_getid() == self.view.win or fn.win_getid() == self.source.win) and fn.mode() ~= 'c'
  self.view:prompt(is_watched and lines or {})
end

---@param message string
function Game:tell(message)
  self.notice = vim.split(message, '\n')
  self:show_prompt()
end

--- Needs nothing of the daemon.
---@param message? string
---@param level? integer
function Game:quit(message, level)
  if self.is_over then
    return
  elseif fn.win_getid() == self.view.win then
    require('life-ls.guard').start()
  end
  self.is_over = true
  api.nvim_create_augroup('life-ls', { clear = true })
  vim.on_key(nil, api.nvim_create_namespace('life-ls'))
  self.timer:close()
  if self.daemon then
    self.daemon:close()
  end
  self.view:close()
  vim.cmd.redraw()
  if message then
    vim.notify(message, level)
  end
end

---@param command string
---@param arguments table
---@param on_error? fun(message: string)
function Game:execute(command, arguments, on_error)
  arguments.uri, arguments.returnEdits = self.uri, true
  arguments.born = not self.frame.report.playing or self.frame.report.speed <= BIRTHS_SPEED
  self.latest = arguments
  self.timer:stop()
  self.daemon:request('workspace/executeCommand', { command = command, arguments = { arguments } }, function(frame)
    -- The command that overtook this one draws its frame too.
    if self.latest == arguments then
      self.latest = nil
      self:show(frame)
    end
  end, on_error)
end

---@param frame table a command's result
function Game:show(frame)
  local report, before = frame.report, self.frame.status or frame.status
  self.frame = frame
  self.view:draw(frame.painted, frame.status.message)
  local news = report.error or report.ending
  local is_going_back = tonumber(frame.status.generation) < tonumber(before.generation)
  self.notice = news and vim.split(news, '\n') or not is_going_back and self.notice or nil
  self:show_prompt()
  if report.nextFrameMs then
    self.timer:start(report.nextFrameMs, 0, vim.schedule_wrap(function() self:send() end))
  end
  if report.request then
    self.queue = {}
    require('life-ls.actions')[report.request](self)
  elseif #self.queue > 0 then
    self:send()
  end
end

--- Inputs wait for the answer to the last call, unless they are to cut a long step short.
---@param input? table with none, it sends those that wait, or asks for the next frame
---@param is_urgent? boolean
function Game:send(input, is_urgent)
  if is_urgent and input and self.queue[1] then
    -- The long step may be among those that wait, and only a later call can cut it short.
    self:send(nil, true)
  end
  self.queue[#self.queue + 1] = input
  if self.uri and not self.is_over and (is_urgent or not self.latest) then
    local inputs = self.queue
    self.queue = {}
    self:execute('life.input', { inputs = inputs }, function(message)
      self.latest = nil
      self:tell(message)
    end)
  end
end

function Game:halt()
  if self.frame.report.playing then
    self:send({ type = 'action', action = 'halt' }, true)
  end
end

--- Holds back the keys that are typed ahead until the daemon has answered.
function Game:await()
  vim.wait(PATIENCE_MS, function() return self.is_over or self.uri ~= nil and not self.latest end, 1)
end

---@param key string its name in the protocol
function Game:press(key)
  local binding = vim.iter(self.bindings):find(function(it) return vim.list_contains(it.keys, key) end) or {}
  self.notice = nil
  if self.mode then
    self.mode.press(key)
  elseif binding.action == 'quit' then
    require('life-ls.actions').quit(self)
  else
    self:send({ type = 'key', key = key }, URGENT[binding.action])
    if MODAL[binding.action] then
      self:await()
    end
  end
end

return Game
