--- The plug-in's entry point: attaches the client, and defines :Whereat.
local client = require("whereat.client")
local config = require("whereat.config")
local yielding = require("whereat.yielding")

local M = {}

--- @param options whereat.Options?
function M.setup(options)
  config.set(options)
  local group = vim.api.nvim_create_augroup("whereat", {})
  -- Not FileType alone: a file of no known type is indexed too.
  vim.api.nvim_create_autocmd({ "BufEnter", "BufFilePost", "FileType" }, {
    group = group,
    callback = function(event)
      client.attach(event.buf)
    end,
  })
  vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile" }, {
    group = group,
    callback = function(event)
      -- A buffer that is read for the first time waits for its filetype.
      if vim.b[event.buf].whereat_root then
        client.attach(event.buf, true)
      end
    end,
  })
  vim.api.nvim_create_autocmd({ "LspAttach", "LspDetach" }, {
    group = group,
    -- Scheduled, since a client that detaches is still listed during the event.
    callback = vim.schedule_wrap(yielding.update),
  })
  vim.api.nvim_create_autocmd("BufReadCmd", {
    group = group,
    pattern = "whereat://*",
    nested = true,
    callback = function(event)
      require("whereat.revisions").read(event.buf)
    end,
  })
  vim.api.nvim_create_user_command("Whereat", function(call)
    require("whereat.commands").run(call)
  end, {
    nargs = "*",
    bang = true,
    range = true,
    desc = "Search this repository",
    complete = function(lead, line, cursor)
      return require("whereat.commands").complete(lead, line:sub(1, cursor))
    end,
  })
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    client.attach(buffer)
  end
end

--- The branch and the indexing progress of the current buffer's repository, for a status line.
--- @return string
function M.status()
  local status = client.status()
  if not status or status.error then
    return ""
  end
  local activity = status.activity
  local where = status.branch or (status.commit or ""):sub(1, 8)
  return activity and ("%s %s %d%%"):format(where, activity.title:lower(), activity.percentage) or where
end

return M
