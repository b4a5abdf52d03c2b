--- Shows a search in the picker of snacks.nvim.
local preview = require("whereat.preview")

local M = {}

local SPLITS = { split = "split", vsplit = "vsplit", tab = "tab split" }

--- With the fields that snacks' own actions read, such as the one that fills the quickfix list.
local function item_of(row)
  local hit = row.hit
  return { row = row, text = row.text, file = hit and vim.uri_to_fname(hit.uri), pos = hit and { hit.line, 0 } }
end

--- @param search whereat.Search
function M.open(search, title, query)
  local picker = require("snacks").picker.pick({
    title = title,
    live = true,
    supports_live = true,
    search = query,
    finder = function(_, context)
      return vim.tbl_map(item_of, search:rows_for(context.filter.search))
    end,
    format = function(item)
      return { { item.text, not item.row.hit and "WarningMsg" or nil } }
    end,
    preview = function(context)
      context.preview:reset()
      context.preview:set_title((search:hit_of(context.item.row) or {}).path)
      preview.show(search, context.item.row, context.buf, context.win)
    end,
    confirm = function(self, item, action)
      local typed = self.opts.live and self.input:get() or self.input.filter.search
      -- Closed from insert mode, it would move the cursor of the window below.
      self:norm(function()
        self:close()
        search:choose(typed, item and item.row, SPLITS[action and action.cmd])
      end)
    end,
  })
  search.on_change = function()
    picker:find()
  end
end

return M
