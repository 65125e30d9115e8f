-- Questions to the user during a game.

local M = {}

--- The answer for yes is `!`, which is no key of the game.
---@param game life.Game
---@param question string
---@param on_yes fun()
function M.confirm(game, question, on_yes)
  local function press(key)
    game.mode = nil
    game:tell(nil)
    if key == '!' then
      on_yes()
    elseif key == 'q' then
      game:press(key)
    end
  end
  game.mode = { press = press }
  game:tell(question)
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

return M
