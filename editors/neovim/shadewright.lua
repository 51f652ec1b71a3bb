vim.filetype.add({ extension = { wesl = 'wgsl' } })
vim.lsp.config('shadewright', {
  cmd = { 'shadewright', 'lsp' },
  filetypes = { 'glsl', 'wgsl' },
  root_markers = { 'shaders.toml', '.git' },
})
vim.lsp.enable('shadewright')
