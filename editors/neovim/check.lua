-- Has Neovim show an error, jump to a definition in an include, and clear the error after an edit.
-- Usage, with shadewright on PATH: nvim --headless -u shadewright.lua -l check.lua

local function await(what, condition)
  assert(vim.wait(20000, condition, 10), 'Neovim never had ' .. what)
end

local folder = vim.fn.tempname()
vim.fn.mkdir(folder)
vim.fn.writefile({ '// Lights.', 'float falloff(float d) { return 1.0 / (d * d); }' }, folder .. '/light.glsl')
vim.fn.writefile({
  '#version 450',
  '#include "light.glsl"',
  'layout(location = 0) out vec4 colour;',
  'void main() {',
  '    colour = vec4(falloff(2.0)) * gain;',
  '}',
}, folder .. '/lit.frag')

vim.cmd.edit(folder .. '/lit.frag')
local shader = vim.api.nvim_get_current_buf()
await('a diagnostic', function() return #vim.diagnostic.get(shader) > 0 end)
local shown = vim.diagnostic.get(shader)[1]
assert(shown.severity == vim.diagnostic.severity.ERROR and shown.code == 'undeclared', vim.inspect(shown))
assert(shown.lnum == 4 and shown.col == 34, vim.inspect(shown))
print(('shows lit.frag:%d:%d: %s'):format(shown.lnum + 1, shown.col + 1, shown.message))

vim.api.nvim_win_set_cursor(0, { 5, 20 })
vim.lsp.buf.definition()
await('the include open', function() return vim.fn.expand('%:t') == 'light.glsl' end)
local line, column = unpack(vim.api.nvim_win_get_cursor(0))
assert(line == 2 and column == 6, ('it jumped to %d:%d'):format(line, column))
print(('jumps to light.glsl:%d:%d'):format(line, column + 1))

vim.api.nvim_buf_set_text(shader, 4, 34, 4, 38, { '0.5' })
await('the error cleared', function() return #vim.diagnostic.get(shader) == 0 end)
print('clears the error after an edit\n')
