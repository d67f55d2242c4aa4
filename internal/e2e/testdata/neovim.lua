-- Types a function with a missing import, mends it, renames a constant in two files, formats, and saves.
local function edit()
  local command = { vim.env.PROMETEU, 'lsp' }
  local id = (vim.lsp.start or vim.lsp.start_client)({ name = 'prometeu', cmd = command, flags = { debounce_text_changes = 0 } })
  local buffer = vim.api.nvim_get_current_buf()
  vim.lsp.buf_attach_client(buffer, id)
  local function await(what, condition) assert(vim.wait(60000, condition, 10), what) end
  await('the server starts', function() return vim.lsp.get_client_by_id(id).initialized end)
  local function ask(method, params)
    params.textDocument = { uri = vim.uri_from_bufnr(buffer) }
    local answer = vim.lsp.buf_request_sync(buffer, 'textDocument/' .. method, params, 60000)[id]
    return assert(answer.result, vim.inspect(answer))
  end
  local function last_line() return vim.api.nvim_buf_line_count(buffer) - 1 end

  vim.api.nvim_buf_set_lines(buffer, -1, -1, true, { 'fn extra( ){Log.print("😀"+(SPED as str));}' })
  await('both mistakes show', function() return #vim.diagnostic.get(buffer) == 2 end)
  for _, found in ipairs(vim.diagnostic.get(buffer)) do
    if found.message:find('`SPED`') then
      vim.api.nvim_buf_set_text(buffer, found.lnum, found.col, found.end_lnum, found.end_col, { 'SPEED' })
    end
  end
  local at = { line = last_line(), character = 0 }
  local fix = ask('codeAction', { range = { start = at, ['end'] = at }, context = { diagnostics = {} } })[1]
  vim.lsp.util.apply_workspace_edit(fix.edit, 'utf-16')
  await('both are mended', function() return #vim.diagnostic.get(buffer) == 0 end)

  vim.lsp.util.apply_workspace_edit(ask('rename', { position = { line = last_line(), character = 29 }, newName = 'PACE' }), 'utf-16')
  vim.lsp.util.apply_text_edits(ask('formatting', { options = { tabSize = 4, insertSpaces = true } }), buffer, 'utf-16')
  vim.cmd('wall')
end

local succeeded, problem = pcall(edit)
if not succeeded then io.stderr:write(problem, '\n') end
vim.cmd(succeeded and 'qall!' or 'cquit')
