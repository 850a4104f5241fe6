-- An editing session for test_editors.py. make.cpp allocates one char, and drop.cpp deletes it.

local function codes(name)
  local buffer = vim.fn.bufnr(name)
  local diagnostics = buffer > 0 and vim.diagnostic.get(buffer) or {}
  return table.concat(vim.tbl_map(function(diagnostic)
    return diagnostic.code or diagnostic.user_data.lsp.code
  end, diagnostics), " ")
end

local function wait_for(name, expected)
  local has_come = vim.wait(60000, function()
    return codes(name) == expected
  end, 20)
  assert(has_come, ("%s has %q, not %q"):format(name, codes(name), expected))
end

local function session()
  vim.cmd("edit make.cpp")
  vim.cmd([[%s/new char/new char[8]/]])
  wait_for("drop.cpp", "array-mismatch")
  vim.cmd("silent undo")
  wait_for("drop.cpp", "")
  vim.cmd("silent redo")
  wait_for("drop.cpp", "array-mismatch")

  vim.cmd("hide edit drop.cpp")
  -- Neovim can turn the server's columns into bytes only once the buffer is loaded.
  local function marked_text()
    local mark = vim.diagnostic.get(0)[1]
    return mark and vim.fn.getline(mark.lnum + 1):sub(mark.col + 1, mark.end_col)
  end
  assert(vim.wait(60000, function()
    return marked_text() == "delete bytes"
  end, 20), marked_text())

  vim.ui.select = function(actions, _, choose)
    choose(actions[1], 1)
  end
  vim.fn.search("delete")
  vim.lsp.buf.code_action()
  wait_for("drop.cpp", "")
  vim.cmd("silent write")
end

local succeeded, failure = pcall(session)
io.stderr:write(failure or "")
vim.cmd(succeeded and "qall!" or "cquit")
