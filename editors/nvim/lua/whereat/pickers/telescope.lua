--- Shows a search in Telescope.
local actions = require("telescope.actions")
local preview = require("whereat.preview")
local state = require("telescope.actions.state")

local M = {}

local SPLITS = { horizontal = "split", vertical = "vsplit", tab = "tab split" }

--- With the fields that Telescope's own actions read, such as the one that fills the quickfix list.
local function entry_of(row)
  local hit = row.hit
  return {
    value = row,
    display = row.text,
    ordinal = row.text,
    text = hit and hit.title or row.text,
    filename = hit and vim.uri_to_fname(hit.uri),
    lnum = hit and hit.line,
    col = hit and hit.column,
  }
end

--- @param search whereat.Search
function M.open(search, title, query)
  local picker = require("telescope.pickers").new({}, {
    prompt_title = title,
    default_text = query,
    finder = require("telescope.finders").new_dynamic({
      entry_maker = entry_of,
      fn = function(typed)
        return search:rows_for(typed)
      end,
    }),
    sorter = require("telescope.sorters").empty(),
    previewer = require("telescope.previewers").new_buffer_previewer({
      title = "Preview",
      define_preview = function(self, entry)
        preview.show(search, entry.value, self.state.bufnr, self.state.winid)
      end,
    }),
    attach_mappings = function(prompt)
      require("telescope.actions.set").select:replace(function(_, how)
        local typed, entry = state.get_current_picker(prompt):_get_prompt(), state.get_selected_entry()
        actions.close(prompt)
        search:choose(typed, entry and entry.value, SPLITS[how])
      end)
      return true
    end,
  })
  search.on_change = function()
    if not picker.closed then
      picker:refresh()
    end
  end
  picker:find()
end

return M
