-- Questions during a game, to the user and to the daemon.

local M = {}

--- The answer for yes is `!`, which is no key of the game.
---@param game life.Game
---@param question string
---@param on_yes fun()
function M.confirm(game, question, on_yes)
  local function press(key)
    game.mode = nil
    game:show_prompt()
    if key == '!' then
      on_yes()
    elseif key == 'q' then
      game:press(key)
    end
  end
  game.mode = { press = press, prompt = question }
  game:show_prompt()
end

--- Asks for a line of text. An empty one is no answer.
---@param game life.Game
---@param options vim.ui.input.Opts
---@param on_answer fun(answer: string)
---@param on_close? fun()
function M.input(game, options, on_answer, on_close)
  vim.ui.input(options, function(answer)
    if on_close then
      on_close()
    end
    if not game.is_over and vim.trim(answer or '') ~= '' then
      on_answer(answer --[[@as string]])
    end
  end)
end

--- Sends a request. The game's inputs wait for its answer, and so do keys that are typed ahead.
---@param game life.Game
---@param method string
---@param params table?
---@param on_result fun(result: any)
function M.daemon(game, method, params, on_result)
  local call = {}
  local function finish(callback, answer)
    if game.latest == call then
      game.latest = nil
    end
    callback(answer)
    if game.queue[1] then
      game:send()
    end
  end
  game.latest = call
  game.daemon:request(method, params, function(result) finish(on_result, result) end, function(message)
    finish(function() game:tell(message) end)
  end)
  game:await()
end

return M
