--- Chooses the picker that shows a search as one types.
---
--- Each module beside this one has `open(search, title, query)`, where `search` is one of `whereat.live`.
local client = require("whereat.client")
local config = require("whereat.config")

local M = {}

-- snacks is last, because many have it for its other parts.
local NAMES = { "telescope", "fzf-lua", "snacks" }

--- @return table? picker Nil for `vim.ui.select`.
--- @return string? name
function M.chosen()
  local wanted = config.options.picker
  for _, name in ipairs(NAMES) do
    if (wanted or name) == name and pcall(require, name) then
      return require("whereat.pickers." .. name), name
    end
  end
  if wanted and wanted ~= "select" then
    local known = table.concat(NAMES, ", ")
    client.show_error(("The picker `%s` did not load. Set `picker` to one of: %s, select."):format(wanted, known))
  end
end

return M
