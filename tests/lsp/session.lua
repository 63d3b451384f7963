-- Edits the open guardfile as a person would, and prints what the editor then knows.
local function rules()
  return vim.tbl_map(function(finding) return finding.code end, vim.diagnostic.get(0))
end

local function wait_for(count)
  assert(vim.wait(60000, function() return #rules() == count end), "expected " .. count .. " findings")
end

local function ask(method, params)
  local _, answer = next(vim.lsp.buf_request_sync(0, method, params or vim.lsp.util.make_position_params(), 60000))
  return answer.result
end

local function session()
  local seen = {}
  wait_for(1)
  local finding = vim.diagnostic.get(0)[1]
  seen.underlined = vim.fn.getline(finding.lnum + 1):sub(finding.col + 1, finding.end_col)

  vim.api.nvim_win_set_cursor(0, { finding.lnum + 1, finding.col })
  local selection = vim.lsp.util.make_range_params()
  selection.context = { diagnostics = {} }
  vim.lsp.util.apply_workspace_edit(ask("textDocument/codeAction", selection)[1].edit, "utf-16")
  wait_for(0)
  seen.fixed = vim.trim(vim.fn.getline(finding.lnum + 1))

  vim.api.nvim_win_set_cursor(0, { finding.lnum + 1, finding.col })
  seen.hover = ask("textDocument/hover").contents.value
  seen.definition = vim.uri_to_fname(ask("textDocument/definition").uri)
  seen.completion = vim.tbl_map(function(item) return item.label end, ask("textDocument/completion"))

  vim.fn.writefile({ "ALTER TABLE users DROP email;" }, "migrations/002_drop.sql")
  wait_for(1)
  seen.after_migration = rules()
  return seen
end

local ok, outcome = pcall(session)
io.stdout:write(vim.fn.json_encode(outcome))
vim.cmd(ok and "qall!" or "cquit!")
