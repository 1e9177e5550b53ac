-- For Neovim 0.7 and later. Copy to ~/.config/nvim/plugin/doc-check.lua.
-- One server takes every buffer: it finds each file's project itself.
local client

vim.api.nvim_create_autocmd("FileType", {
  pattern = "markdown",
  callback = function(event)
    local config = { name = "doc-check", cmd = { "doc-check", "server" }, root_dir = vim.fn.getcwd() }
    if vim.lsp.start then
      vim.lsp.start(config)
    else
      client = client or vim.lsp.start_client(config)
      vim.lsp.buf_attach_client(event.buf, client)
    end
  end,
})
