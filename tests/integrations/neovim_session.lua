-- A user's session. Each step waits for the editor to show something, and test_neovim.py judges what it showed.
local seen = { messages = {} }

vim.lsp.handlers["window/showMessage"] = function(_, params)
  table.insert(seen.messages, params.message)
end

local function marked(buffer)
  local found = {}
  for _, each in ipairs(vim.diagnostic.get(buffer)) do
    local line = vim.api.nvim_buf_get_lines(buffer, each.lnum, each.lnum + 1, false)[1] or ""
    table.insert(found, (each.code or each.user_data.lsp.code) .. " " .. line:sub(each.col + 1, each.end_col))
  end
  return found
end

local function await(what, condition)
  assert(vim.wait(30000, condition, 10), "timed out: " .. what)
end

local function step(name, buffer, act)
  local before = vim.inspect(vim.diagnostic.get(buffer))
  act()
  await(name, function() return vim.inspect(vim.diagnostic.get(buffer)) ~= before end)
  seen[name] = marked(buffer)
end

local function edit(file)
  vim.cmd("buffer " .. vim.fn.bufadd(file))
  return vim.api.nvim_get_current_buf()
end

local function jump(from)
  local start = edit("CLAUDE.md")
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(from) > 0)
  vim.lsp.buf.definition()
  await("jump from " .. from, function() return vim.api.nvim_get_current_buf() ~= start end)
  return vim.fn.expand("%:.") .. ":" .. vim.fn.line(".")
end

local function session()
  local outside = edit("README.md")
  local main = edit("CLAUDE.md")
  step("opened", main, function() end)

  step("fixed", main, function()
    vim.ui.select = function(actions, _, choose) choose(actions[1], 1) end
    vim.fn.search("old")
    vim.lsp.buf.code_action()
  end)
  seen.fixed_line = vim.fn.getline(".")

  seen.jumps = { jump("src/new"), jump("#setup"), jump("@docs"), jump("the set-up") }

  edit("CLAUDE.md")
  step("typed", main, function() vim.fn.append("$", "🎉 [없음](docs/none.md)") end)
  step("untyped", main, function() vim.cmd("$delete | write") end)

  edit("docs/guide.md")
  step("heading_renamed", main, function() vim.fn.setline(3, "## Something else") end)
  step("heading_restored", main, function() vim.fn.setline(3, "## Setup") end)

  step("file_deleted", main, function() os.remove("src/new.py") end)
  step("config_broken", main, function() vim.fn.writefile({ "exclud = []" }, ".doc-check.toml") end)
  step("rule_off", main, function() vim.fn.writefile({ 'rules.broken-reference = "off"' }, ".doc-check.toml") end)
  seen.outside = marked(outside)
  step("included", outside, function() vim.fn.writefile({ 'include = ["README.md"]' }, ".doc-check.toml") end)
end

local ok, failure = pcall(session)
seen.failure = not ok and tostring(failure) or nil
vim.fn.writefile({ vim.fn.json_encode(seen) }, vim.env.RECORD)
vim.cmd("qall!")
