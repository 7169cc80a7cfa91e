-- Neovim 0.11 or later. Copy this file to ~/.config/nvim/plugin/.
vim.lsp.config('cudamem-lint', {
  cmd = { 'cudamem-lint', '--lsp' },
  filetypes = { 'cuda', 'cpp', 'c' },
  root_markers = { '.cudamem-lint.yaml', '.git' },
})
vim.lsp.enable('cudamem-lint')
