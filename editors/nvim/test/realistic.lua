-- Settings and hooks that people really have, each of which a game could disturb.
vim.cmd([[
  set number list listchars=tab:>-,space:·,eol:$ wrap linebreak breakindent showbreak=↪ cursorline scrolloff=3
  set foldmethod=indent foldlevel=9 conceallevel=2 concealcursor=n signcolumn=yes winbar=%f winborder=rounded
  set autoread autowriteall undofile termguicolors
]])
vim.g.mapleader = ' '
vim.keymap.set('n', '<Leader>w', '<Cmd>normal! dd<CR>')
vim.keymap.set('n', 'p', function() vim.cmd('normal! p') end)
vim.keymap.set('x', '<F2>', '<Cmd>Life<CR>')
vim.diagnostic.config({ virtual_text = true })

local on = vim.api.nvim_create_autocmd
on('FileType', { pattern = { 'c', 'markdown' }, callback = function() vim.treesitter.start() end })
on('BufWritePre', { command = [[keeppatterns %s/\s\+$//e]] })
on({ 'BufLeave', 'TextChanged' }, { pattern = '*.*', command = 'silent! update', nested = true })
