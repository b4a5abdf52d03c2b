--- :checkhealth whereat
local client = require("whereat.client")
local config = require("whereat.config")
local yielding = require("whereat.yielding")

local M = {}

local ANSWER_MS = 20000

--- The daemon's `status` in one line.
function M.summary(status)
  local text = ("%s on %s: %d files, %d symbols"):format(
    status.root,
    status.branch or status.commit or "no branch",
    status.files,
    status.symbols
  )
  if status.pending.files + status.pending.vectors > 0 then
    text = text .. ("; %d files and %d vectors to go"):format(status.pending.files, status.pending.vectors)
  end
  return text
end

local function check_index()
  local status, problem = client.request_now("status", { wait_ms = 0 }, ANSWER_MS)
  if not status then
    return vim.health.warn(problem, "`whereat doctor` checks the daemon.")
  end
  vim.health.ok(M.summary(status))
  if status.model.ready then
    vim.health.ok("Search by meaning uses " .. status.model.name)
  else
    vim.health.warn("Search goes by words alone: " .. status.model.reason, "See `whereat model status`.")
  end
end

function M.check()
  vim.health.start("whereat")
  if vim.fn.has("nvim-0.10") == 0 then
    return vim.health.error("Neovim 0.10 or later is needed.")
  end
  if vim.fn.exists(":Whereat") ~= 2 then
    vim.health.warn("The plug-in is not set up.", 'Add require("whereat").setup() to init.lua.')
  end
  local missing = client.missing()
  if missing then
    return vim.health.error(missing)
  end
  vim.health.ok("Found " .. vim.fn.exepath(config.options.cmd[1]))
  check_index()
  vim.health.info("Searches are shown by " .. (select(2, require("whereat.pickers").chosen()) or "vim.ui.select"))
  for filetype, capabilities in vim.spairs(yielding.disabled) do
    vim.health.info(("Turned off for %s: %s"):format(filetype, table.concat(vim.fn.sort(capabilities), ", ")))
  end
end

return M
