--- Reads `whereat://COMMIT/PATH`, a file of another revision, into a read-only buffer.
local client = require("whereat.client")

local M = {}

local READ_MS = 20000

--- @param buffer integer
function M.read(buffer)
  local uri = vim.api.nvim_buf_get_name(buffer)
  local path = client.path_of(buffer) or ""
  local options = vim.bo[buffer]
  options.buftype, options.swapfile, options.modeline = "nofile", false, false
  vim.b[buffer].whereat_root = client.root_above(vim.fs.dirname(path))
  local answer, problem = client.request_now("get", { textDocument = { uri = uri } }, READ_MS)
  options.modifiable, options.readonly = true, false
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, answer and vim.split(answer.results[1].text, "\n") or {})
  options.modifiable, options.readonly = false, true
  options.filetype = vim.filetype.match({ filename = path, buf = buffer }) or ""
  client.attach(buffer, true)
  if not answer or answer.truncated then
    vim.notify("whereat: " .. (problem or "This is only the start of the file."), vim.log.levels.WARN)
  end
end

return M
