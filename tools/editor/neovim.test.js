/** Drives the language server from a real client: Neovim, without its screen. */

import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { test } from 'node:test';

import { binary, mustRun } from '../lib/product.js';

/** Types a line, asks about a name after an emoji, and renames it. */
const SESSION = `
local client = vim.lsp.start_client({ cmd = { vim.env.SERVER, 'lsp' }, root_dir = vim.fn.getcwd() })
vim.lsp.buf_attach_client(0, client)
local function messages(count)
  assert(vim.wait(20000, function() return #vim.diagnostic.get(0) == count end))
  return vim.tbl_map(function(diagnostic) return diagnostic.message end, vim.diagnostic.get(0))
end
local function ask(method, parameters)
  parameters.textDocument, parameters.position = { uri = vim.uri_from_bufnr(0) }, { line = 1, character = 9 }
  return vim.lsp.buf_request_sync(0, 'textDocument/' .. method, parameters, 20000)[client].result
end
local seen = { opened = messages(1) }
vim.api.nvim_buf_set_lines(0, 2, 2, false, { 'let absent;' })
vim.api.nvim_buf_set_lines(0, 2, 3, false, { 'var absent;' })
seen.edited = messages(0)
seen.definition = ask('definition', {}).uri
seen.hover = ask('hover', {}).contents.value
vim.lsp.util.apply_workspace_edit(ask('rename', { newName = 'width' }), 'utf-16')
seen.text = vim.api.nvim_buf_get_lines(0, 0, 2, false)
vim.fn.writefile({ vim.fn.json_encode(seen) }, 'seen.json')
`;

test('Neovim gets diagnostics, definitions, hovers and renames', (context) => {
  const folder = mkdtempSync(path.join(tmpdir(), 'resolve-neovim-'));
  context.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(path.join(folder, 'main.js'), 'import { size } from "./size.js";\n["😀", { size }, absent];\n');
  writeFileSync(path.join(folder, 'size.js'), 'export const size = 1;\n');
  writeFileSync(path.join(folder, 'session.lua'), SESSION);
  const options = { cwd: folder, env: { ...process.env, SERVER: binary() }, timeout: 120000 };
  mustRun('nvim', ['--headless', '--clean', '-n', 'main.js', '-c', 'luafile session.lua', '-c', 'qall!'], options);
  const seen = JSON.parse(readFileSync(path.join(folder, 'seen.json'), 'utf8'));
  assert.deepEqual([seen.opened, seen.edited], [['cannot find `absent` in this scope'], []]);
  assert.match(seen.definition, /size\.js$/);
  assert.match(seen.hover, /`size` is the import declared at 1:10/);
  assert.deepEqual(seen.text, ['import { size as width } from "./size.js";', '["😀", { size: width }, absent];']);
});
