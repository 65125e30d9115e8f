-- One game: it sends what the user does to the daemon, and draws what comes back.

local api, fn = vim.api, vim.fn

--- Above this many generations a second, the colour of births is only a flicker.
local BIRTHS_SPEED = 60
--- The actions after which keys may mean something else, and how long the next key waits to learn what.
local MODAL = { 'cancel', 'pause', 'keep', 'setRule', 'saveGif', 'canvas', 'workbench' }
local PATIENCE_MS = 1000

---@class life.Game
---@field source life.Source
---@field view life.View
---@field daemon? life.Daemon
---@field bindings { action: string, keys: string[], help: string }[]
---@field early table[] the inputs from before the daemon had the game
---@field uri? string the copy's, once the daemon has it
---@field pending? table the arguments of the last call, until it is answered
---@field frame table the last command's result
---@field mode? { press: fun(key: string), prompt: string } takes the keys, to edit or to ask; Escape ends it
---@field notice? string[] shown above the prompt until the next key or rewind
---@field timer uv.uv_timer_t
---@field is_over? boolean
---@field is_rewinding? boolean
---@field is_dragging? boolean
---@field direction? string h, j, k or l, if the last keys ask for the window there
local Game = {}
Game.__index = Game

---@param source life.Source
---@param view life.View
---@param inputs table[]
---@return life.Game
function Game.new(source, view, inputs)
  local self = setmetatable({ source = source, view = view, early = inputs, timer = assert(vim.uv.new_timer()) }, Game)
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

--- Sends inputs at once: the daemon keeps them in order, drops a held key's backlog and cuts a long step short.
---@param inputs table[] with none, it asks for the next frame
function Game:send(inputs)
  if self.is_over or not self.uri then
    vim.list_extend(self.early, inputs)
    return
  end
  local born = not self.frame.report.playing or self.frame.report.speed <= BIRTHS_SPEED
  local call = { uri = self.uri, inputs = inputs, returnEdits = true, born = born, rewind = self.is_rewinding }
  self.pending = call
  self.timer:stop()
  self.daemon:execute('life.input', call, function(frame)
    self.pending = self.pending ~= call and self.pending or nil
    self:show(frame)
  end, function(message)
    self.pending = nil
    self:tell(message)
  end)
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
  if report.nextFrameMs and not self.pending then
    self.timer:start(report.nextFrameMs, 0, vim.schedule_wrap(function() self:send({}) end))
  end
  if report.request then
    require('life-ls.actions')[report.request](self)
  end
end

---@param action string
---@param argument? string
function Game:act(action, argument) self:send({ { type = 'action', action = action, argument = argument } }) end

--- Holds back the keys that are typed ahead until the daemon has answered.
function Game:await()
  vim.wait(PATIENCE_MS, function() return self.is_over or self.uri ~= nil and not self.pending end, 1)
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
    self:send({ { type = 'key', key = key } })
    if vim.list_contains(MODAL, binding.action) then
      self:await()
    end
  end
end

return Game
