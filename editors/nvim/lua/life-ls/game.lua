-- One game: it sends what the user does to the daemon, and draws what comes back.

local api = vim.api
local Daemon = require('life-ls.daemon')
local View = require('life-ls.view')
local guard = require('life-ls.guard')
local keep = require('life-ls.keep')
local keys = require('life-ls.keys')
local screen = require('life-ls.screen')

--- Above this many generations a second, the colour of births is only a flicker.
local BIRTHS_SPEED = 60
local HALTS = { playOrHalt = true, cancel = true, pause = true, keep = true }
--- The longest that the next key waits for the answer to one that changes what keys mean.
local PATIENCE_MS = 1000

---@class life.Game
---@field source life.Source
---@field view life.View
---@field daemon life.Daemon
---@field mode 'playing'|'editing'|'asking'
---@field actions table<string, string> by key
---@field queue table[] the inputs that have not been sent
---@field uri? string the copy's, once the daemon has it
---@field lines string[] the daemon's copy, with an empty line after the last row
---@field version integer the copy's
---@field latest? table the arguments of the last command, until it is answered
---@field notice? string[] shown in place of the question until the next key
---@field counts string
---@field report table
---@field timer uv.uv_timer_t
local Game = {}
Game.__index = Game

local current ---@type life.Game?

--- Wraps a callback, so that it does nothing once this game is over.
---@param callback function
---@return function
function Game:while_on(callback)
  return function(...)
    if current == self then
      callback(self, ...)
    end
  end
end

function Game:show_prompt()
  local lines = vim.list_slice(self.notice or {})
  local editing = 'Editing: type cells, Space kills, Esc resumes'
  if #lines ~= 1 then
    lines[#lines + 1] = self.counts .. (self.mode == 'editing' and editing or self.report.prompt)
  end
  self.view:prompt(lines)
end

---@param message string
function Game:tell(message)
  self.notice = { (message:gsub('\n', ' ')) }
  self:show_prompt()
end

--- Guards the text, unless the user is at work in another window.
function Game:guard()
  if api.nvim_get_current_win() ~= self.view.win then
    return
  end
  local late = { ['!'] = true } ---@type table<string, any>
  for name, key in pairs(keys.names) do
    -- Where the daemon never named the game's keys, they are not known from the others.
    late[name] = late[name] or self.actions[key] or #self.daemon.bindings == 0
  end
  guard.start(late)
end

--- Needs nothing of the daemon.
---@param message? string
---@param level? integer
function Game:quit(message, level)
  if current ~= self then
    return
  end
  current = nil
  self:guard()
  api.nvim_del_augroup_by_name('life-ls')
  self.timer:close()
  self.daemon:close()
  self.view:close()
  vim.cmd.redraw()
  if message then
    vim.notify(message, level)
  end
end

---@param message string
function Game:fail(message) self:quit(message, vim.log.levels.WARN) end

--- Makes the daemon's edits in the copy, and reports them.
---@param edits lsp.TextEdit[]
function Game:apply(edits)
  local changes = {}
  for edit in vim.iter(edits):rev() do
    local from, to, old = edit.range.start, edit.range['end'], self.lines
    local text = old[from.line + 1]:sub(1, from.character) .. edit.newText .. old[to.line + 1]:sub(to.character + 1)
    self.lines = vim.list_extend(vim.list_slice(old, 1, from.line), vim.split(text, '\n', { plain = true }))
    vim.list_extend(self.lines, old, to.line + 2)
    changes[#changes + 1] = { range = edit.range, text = edit.newText }
  end
  if #changes > 0 then
    self.version = self.version + 1
    local document = { uri = self.uri, version = self.version }
    self.daemon:notify('textDocument/didChange', { textDocument = document, contentChanges = changes })
  end
end

---@return string[]
function Game:picture() return vim.list_slice(self.lines, 1, #self.lines - 1) end

---@param command string
---@param arguments table
---@param on_error fun(self: life.Game, message: string)
function Game:execute(command, arguments, on_error)
  arguments.uri, arguments.returnEdits = self.uri, true
  arguments.born = not self.report.playing or self.report.speed <= BIRTHS_SPEED
  self.latest = arguments
  self.timer:stop()
  self.daemon:request('workspace/executeCommand', { command = command, arguments = { arguments } }, function(result)
    -- The command that overtook this one draws its frame too, and from the same text.
    if self.latest == arguments then
      self.latest = nil
      self:show(result)
    end
  end, function(message)
    self.latest = self.latest ~= arguments and self.latest or nil
    on_error(self, message)
  end)
end

---@param result table a command's
function Game:show(result)
  local report = result.report
  self:apply(result.edits)
  self.view:draw(self:picture(), result.born, result.status.message)
  self.counts, self.report = result.status.message .. '. ', report
  self.notice = report.error and { report.error } or self.notice
  self:show_prompt()
  if report.playing then
    self.timer:start(report.nextFrameMs, 0, vim.schedule_wrap(self:while_on(Game.send)))
  end
  if report.request then
    self.queue = {}
    self:obey(report.request)
  elseif #self.queue > 0 then
    self:send()
  end
end

--- Inputs wait for the answer to the last call, unless they are to cut a long step short.
---@param inputs? table[] with none, it asks for the next frame
---@param is_urgent? boolean
function Game:send(inputs, is_urgent)
  if is_urgent and inputs and self.queue[1] then
    -- The long step may be among those that wait, and only a later call can cut it short.
    self:send(nil, true)
  end
  vim.list_extend(self.queue, inputs or {})
  if self.uri and (is_urgent or not self.latest) then
    inputs, self.queue = self.queue, {}
    self:execute('life.input', { inputs = inputs }, Game.tell)
  end
end

function Game:halt()
  if self.report.playing then
    self:send({ { type = 'action', action = 'halt' } }, true)
  end
end

---@param mode 'playing'|'editing'|'asking'
function Game:set_mode(mode)
  self.mode, self.notice = mode, nil
  self.view:mark_edge(mode == 'editing')
  self:show_prompt()
end

function Game:keep()
  local function tell(message)
    self.latest = nil
    self:tell(message)
  end
  self.latest = {}
  keep.keep(self.source, self:picture(), self.daemon, function(message) self:quit(message) end, tell)
end

--- Carries out an action that the daemon leaves to us.
---@param action string
function Game:obey(action)
  if action == 'quit' then
    self:quit()
  elseif action == 'pause' then
    self:set_mode('editing')
  elseif action == 'keep' then
    local doubt = keep.doubt(self.source, self:picture())
    if not doubt then
      return self:keep()
    end
    self.mode = 'asking'
    self:tell(('%s Type ! to write over lines %d to %d.'):format(doubt, self.source.first, self.source.last))
  elseif action == 'help' then
    self.notice = vim
      .iter(self.daemon.bindings)
      :map(
        function(it)
          return it.keys[1]
            and ('%-12s%s'):format(it.action == 'digit' and '0-9' or table.concat(it.keys, ' '), it.help)
        end
      )
      :totable()
    self:show_prompt()
  elseif action == 'setRule' then
    vim.ui.input({ prompt = 'Rule: ' }, self:while_on(Game.set_rule))
  elseif action == 'canvas' then
    self:visit('play', 'c')
  elseif action == 'workbench' then
    self:visit('workbench', '')
  end
end

---@param rule? string
function Game:set_rule(rule)
  self:send(rule and rule ~= '' and { { type = 'action', action = 'setRule', argument = rule } } or {})
end

--- Opens a copy of the universe in one of the terminal programs of life-ls.
---@param program string
---@param typed string
function Game:visit(program, typed)
  local path = vim.fn.tempname() .. '.mc'
  self:halt()
  local function run() self.view:run({ 'life-ls', program, path }, typed, self:while_on(Game.show_prompt)) end
  self.daemon:request('life/save', { uri = self.uri, path = path }, run, self:while_on(Game.tell))
end

--- Overwrites the cell at the cursor, as Replace mode would, but with no trace in a register or in `.`.
---@param key string
function Game:edit(key)
  local x, y = self.view:cursor()
  local move = keys.moves[key] or { 1, 0 }
  if #key == 1 or key == 'Space' or key == 'Backspace' then
    local at = { key == 'Backspace' and math.max(x - 1, 0) or x, y }
    self:send({ { type = 'press', at = at, button = #key == 1 and 'left' or 'right' }, { type = 'release' } })
  end
  self.view:move_cursor(x + move[1], y + move[2])
end

--- Holds back the keys that are typed ahead until the daemon has answered.
function Game:await()
  vim.wait(
    PATIENCE_MS,
    function() return current ~= self or self.uri ~= nil and not (self.latest or self.queue[1]) end,
    1
  )
end

---@param key string
function Game:press(key)
  local action = self.actions[key]
  self.notice = nil
  if self.mode == 'editing' and key ~= 'Escape' then
    self:edit(key)
  elseif action == 'quit' then
    self:quit()
  elseif self.mode ~= 'playing' then
    local is_yes = self.mode == 'asking' and key == '!'
    self:set_mode('playing')
    if is_yes then
      self:keep()
      self:await()
    end
  else
    self:send({ { type = 'key', key = key } }, HALTS[action])
    if action == 'setRule' or HALTS[action] and action ~= 'playOrHalt' then
      self:await()
    end
  end
end

--- Gives the daemon its copy: a pattern, or else the rows of the screen.
---@param pattern? string
function Game:begin(pattern)
  if pattern then
    self.view.area = self.source.whole
    api.nvim_win_set_config(self.view.win, self.view:place())
  end
  local rows = vim.tbl_map(function(row) return row.text end, self.source.rows)
  local text, area = pattern or table.concat(rows, '\n') .. '\n', self.view.area
  self.uri, self.lines = 'life-copy:picture' .. (pattern and '.rle' or ''), vim.split(text, '\n', { plain = true })
  self.daemon:open(self.uri, text)
  local setup = { width = area.width, height = area.height, tabWidth = vim.bo[self.view.buf].tabstop, journal = false }
  self:execute('life.start', setup, Game.fail)
  -- This overtakes the start, whose own answer has no prompt to show.
  self:send(nil, true)
end

--- Follows the user's window, and halts when the user goes elsewhere.
function Game:watch()
  local group, view, source = api.nvim_create_augroup('life-ls', {}), self.view, self.source
  local function on(events, callback) api.nvim_create_autocmd(events, { group = group, callback = callback }) end
  local function shows(it) return api.nvim_win_is_valid(it.win) and api.nvim_win_get_buf(it.win) == it.buf end
  on({ 'WinClosed', 'BufWinLeave' }, function(event)
    -- Keys that are typed ahead are obeyed before anything that is scheduled.
    if event.event == 'WinClosed' and tonumber(event.match) == view.win then
      self:guard()
    end
    vim.schedule(function()
      if not (shows(view) and shows(source)) then
        self:quit()
      end
    end)
  end)
  on({ 'WinResized', 'VimResized' }, function()
    if shows(view) and shows(source) then
      api.nvim_win_set_config(view.win, view:place())
      self:show_prompt()
    end
  end)
  on({ 'CmdlineEnter', 'WinLeave' }, function()
    vim.schedule(self:while_on(Game.show_prompt))
    view:prompt()
    self:halt()
  end)
  -- The text under the picture is out of sight, so the cursor must not be in it. CTRL-W w passes over it.
  on('WinEnter', function()
    if api.nvim_get_current_win() == source.win and api.nvim_win_is_valid(view.win) then
      local is_leaving = vim.fn.win_getid(vim.fn.winnr('#')) == view.win
      vim.cmd(is_leaving and 'wincmd w' or api.nvim_win_get_number(view.win) .. 'wincmd w')
    end
    vim.schedule(self:while_on(Game.show_prompt))
  end)
end

--- `:Life`. With a game on, it goes back to that one.
---@param command vim.api.keyset.create_user_command.command_args
function Game.start(command)
  if current and api.nvim_win_is_valid(current.view.win) then
    api.nvim_set_current_win(current.view.win)
    return current:set_mode('playing')
  elseif current then
    current:quit()
  end
  guard.stop()
  vim.cmd.stopinsert()
  local source = screen.capture(command)
  local self = setmetatable({ source = source, view = View.open(source), timer = assert(vim.uv.new_timer()) }, Game)
  self.mode, self.actions, self.queue, self.version = 'playing', { q = 'quit' }, {}, 0
  self.counts, self.report = '', { prompt = 'Starting life-ls (q to quit)' }
  current = self
  keys.bind(self.view, self:while_on(Game.press), function(input) self:send({ input }) end)
  self:watch()
  self.daemon = Daemon.start(self:while_on(Game.fail), function(daemon)
    for _, binding in ipairs(daemon.bindings) do
      for _, key in ipairs(binding.keys) do
        self.actions[key] = binding.action
      end
    end
    if source.is_block then
      return self:begin()
    end
    local uri, text, range = keep.document(source)
    daemon:find_pattern(uri, text, range, self:while_on(Game.begin))
  end)
  self:show_prompt()
  self:await()
end

return Game
