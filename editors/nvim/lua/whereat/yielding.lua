--- Keeps whereat out of the way of a language's own server, one capability at a time.
local config = require("whereat.config")

local M = {}

local CAPABILITIES = {
  ["textDocument/documentSymbol"] = "documentSymbol",
  ["textDocument/hover"] = "hover",
  ["textDocument/definition"] = "definition",
  ["textDocument/references"] = "references",
  ["textDocument/implementation"] = "implementation",
  ["textDocument/rename"] = "rename",
  ["textDocument/prepareCallHierarchy"] = "callHierarchy",
  ["textDocument/prepareTypeHierarchy"] = "typeHierarchy",
}

--- What is turned off now, by filetype: the user's choices, and what other servers provide.
--- @type table<string, string[]>
M.disabled = {}

local function disabled_now()
  local disabled = vim.deepcopy(config.options.disable)
  for _, other in ipairs(config.options.yield and vim.lsp.get_clients() or {}) do
    for buffer in pairs(other.name ~= "whereat" and other.attached_buffers or {}) do
      local filetype = vim.api.nvim_buf_is_valid(buffer) and vim.bo[buffer].filetype or ""
      local off = disabled[filetype] or {}
      for method, capability in pairs(CAPABILITIES) do
        local provided = #vim.lsp.get_clients({ id = other.id, bufnr = buffer, method = method }) > 0
        if provided and not vim.list_contains(off, capability) then
          table.insert(off, capability)
          disabled[filetype] = off
        end
      end
    end
  end
  return disabled
end

--- The options for the server.
function M.server_options()
  M.disabled = disabled_now()
  return { disable = next(M.disabled) and M.disabled, referenceLimit = config.options.reference_limit }
end

--- Tell the servers, after another one came or went.
function M.update()
  local settings = { whereat = M.server_options() }
  for _, client in ipairs(vim.lsp.get_clients({ name = "whereat" })) do
    client.rpc.notify("workspace/didChangeConfiguration", { settings = settings })
  end
end

--- Make Neovim skip the client for what is turned off. It would report each empty answer as "not found".
--- @param client vim.lsp.Client
function M.hide(client)
  local supports = client.supports_method
  client.supports_method = function(...)
    -- Neovim 0.10 calls this as a function with `{ bufnr = n }`, and later versions as a method with `n`.
    local method, where = select(... == client and 2 or 1, ...)
    local buffer = type(where) == "table" and where.bufnr or type(where) == "number" and where or 0
    -- No other server can read a file of another revision.
    local of_revision = vim.startswith(vim.api.nvim_buf_get_name(buffer), "whereat://")
    local disabled = of_revision and config.options.disable or M.disabled
    for _, key in ipairs({ "*", vim.bo[buffer].filetype }) do
      if CAPABILITIES[method] and vim.list_contains(disabled[key] or {}, CAPABILITIES[method]) then
        return false
      end
    end
    return supports(...)
  end
end

return M
