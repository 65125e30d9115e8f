-- Neovim's package managers look for a plug-in at the root of a repository. Ours is in editors/nvim.
local root = vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p:h:h')
vim.opt.runtimepath:append(root .. '/editors/nvim')
dofile(root .. '/editors/nvim/plugin/life-ls.lua')
