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

--- Sends a request, and holds back the keys that are typed ahead until it is answered.
---@param game life.Game
---@param method string
---@param params table?
---@param on_result fun(result: any)
function M.daemon(game, method, params, on_result)
  game.pending = {}
  game.daemon:request(method, params, function(result)
    game.pending = nil
    on_result(result)
  end, function(message)
    game.pending = nil
    game:tell(message)
  end)
  game:await()
end

return M
