--- Starts one language client for each repository, and sends it requests.
local config = require("whereat.config")
local yielding = require("whereat.yielding")

local M = {}

-- Most servers use it, and Neovim's pickers assume that all the clients of a buffer agree.
M.ENCODING = "utf-16"

local START_MS = 20000

--- The last `whereat/didChangeStatus` of each root.
local statuses = {}

--- @return string? remedy What is wrong, if the program cannot be run.
function M.missing()
  local program = config.options.cmd[1]
  if vim.fn.executable(program) == 0 then
    return ("`%s` was not found. Install whereat, or give its full path in the option `cmd`."):format(program)
  end
end

--- Neovim 0.12 gives a JSON null as `vim.NIL`, which is true, and earlier versions as nil.
local function without_nulls(value)
  if type(value) == "table" then
    return vim.tbl_map(without_nulls, value)
  elseif value ~= vim.NIL then
    return value
  end
end

local function is_file(buffer)
  local name = vim.api.nvim_buf_get_name(buffer)
  return vim.bo[buffer].buftype == "" and vim.startswith(name, "/") and not name:find("/.git/", 1, true)
end

--- @return string? path Where a buffer's file is, or would be if it is of another revision.
function M.path_of(buffer)
  local name = vim.api.nvim_buf_get_name(buffer)
  local of_revision = name:match("^whereat://[^/]*(/.*)")
  return of_revision and vim.uri_decode(of_revision) or is_file(buffer) and name or nil
end

--- @return string?
function M.root_above(path)
  local marker = vim.fs.find(config.options.root_markers, { path = path, upward = true })[1]
  return marker and vim.fs.dirname(marker)
end

--- The repository of the current buffer, or else of the current folder.
--- @return string?
function M.root()
  return vim.b.whereat_root or M.root_above(vim.fn.getcwd())
end

--- The server takes a text that differs from its file for an unsaved edit, but git may have changed the file.
local function say_if_saved(client, buffer)
  if not vim.bo[buffer].modified then
    client.rpc.notify("textDocument/didSave", { textDocument = { uri = vim.uri_from_bufnr(buffer) } })
  end
end

local function client_config(root)
  local capabilities = vim.lsp.protocol.make_client_capabilities()
  capabilities.general.positionEncodings = { M.ENCODING }
  return {
    name = "whereat",
    cmd = config.options.cmd,
    root_dir = root,
    capabilities = capabilities,
    init_options = yielding.server_options(),
    on_init = yielding.hide,
    on_attach = say_if_saved,
    handlers = {
      ["whereat/didChangeStatus"] = function(_, status)
        statuses[root] = without_nulls(status)
        vim.api.nvim_exec_autocmds("User", { pattern = "WhereatStatus", modeline = false, data = statuses[root] })
      end,
    },
  }
end

--- Once for each reading of a file, so that a client which the user stopped stays stopped until `:edit`.
--- @param buffer integer
--- @param was_read? boolean Reading a file again detaches every client.
function M.attach(buffer, was_read)
  local path = vim.api.nvim_buf_is_loaded(buffer) and M.path_of(buffer)
  local root = path and M.root_above(vim.fs.dirname(path))
  if not root or (vim.b[buffer].whereat_root == root and not was_read) then
    return
  end
  vim.b[buffer].whereat_root = root
  local missing = M.missing()
  if missing then
    vim.notify_once("whereat: " .. missing, vim.log.levels.WARN)
  else
    vim.lsp.start(client_config(root), { bufnr = buffer })
  end
end

local function running(root)
  return vim.iter(vim.lsp.get_clients({ name = "whereat" })):find(function(client)
    return client.root_dir == root
  end)
end

local function start(root)
  if is_file(0) then
    return vim.lsp.start(client_config(root))
  elseif vim.fn.has("nvim-0.11") == 1 then
    return vim.lsp.start(client_config(root), { attach = false })
  end
  return vim.lsp.start_client(client_config(root))
end

local function started(root)
  local client = running(root)
  if client then
    return client
  end
  local id = start(root)
  vim.wait(START_MS, function()
    local starting = id and vim.lsp.get_client_by_id(id)
    return not starting or starting.initialized or starting.rpc.is_closing()
  end, 10)
  return running(root)
end

--- @return table?
function M.status()
  return statuses[vim.b.whereat_root or ""]
end

function M.show_error(message)
  vim.notify("whereat: " .. message, vim.log.levels.ERROR)
end

--- Send `whereat/<method>` to the current repository's client.
--- @param on_answer fun(answer: table)
--- @param on_error? fun(message: string) By default the message is shown.
--- @param root? string Another repository than the current one.
function M.request(method, params, on_answer, on_error, root)
  on_error = on_error or M.show_error
  root = root or M.root()
  local problem = M.missing() or not root and "This is not in a git repository. Open a file of one."
  local client = not problem and started(root)
  if not client then
    return on_error(problem or "The language server did not start. See :checkhealth whereat.")
  end
  local function handler(failure, answer)
    if failure then
      on_error(failure.message)
    else
      on_answer(without_nulls(answer))
    end
  end
  if vim.fn.has("nvim-0.11") == 1 then
    client:request("whereat/" .. method, params, handler)
  else
    client.request("whereat/" .. method, params, handler)
  end
end

--- As `request`, for callers that cannot be called back.
--- @return table? answer
--- @return string? problem
function M.request_now(method, params, timeout_ms)
  local answer, problem
  M.request(method, params, function(result)
    answer = result
  end, function(message)
    problem = message
  end)
  vim.wait(timeout_ms, function()
    return (answer or problem) ~= nil
  end, 10)
  return answer, problem or not answer and "The daemon did not answer in time." or nil
end

return M
