-- Edits conflict.cu in Neovim, with the set-up that the first argument names.
local function await(what, condition)
  assert(vim.wait(120000, condition, 20), 'no ' .. what)
end

dofile(arg[1])
vim.cmd('filetype on | edit conflict.cu')
await('diagnostic', function() return #vim.diagnostic.get(0) == 1 end)
assert(vim.diagnostic.get(0)[1].code == 'bank-conflict')

-- Neovim turns UTF-16 units back into bytes.
local text = '/*é😀*/ out[i] = '
vim.api.nvim_buf_set_lines(0, 5, 6, true, { '', text .. 'tile[threadIdx.x][threadIdx.y];' })
await('diagnostic on unsaved text', function()
  local found = vim.diagnostic.get(0)[1]
  return found and found.lnum == 6 and found.col == #text
end)

vim.api.nvim_win_set_cursor(0, { 7, #text })
vim.lsp.buf.hover()
await('hover', function() return vim.b.lsp_floating_preview ~= nil end)
local shown = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview), 0, -1, true)
assert(table.concat(shown, '\n'):find('32 passes'))

vim.lsp.buf.code_action({ apply = true })
await('fix', function() return #vim.diagnostic.get(0) == 0 end)
assert(not vim.fn.getline(2):find('[32][32]', 1, true))
