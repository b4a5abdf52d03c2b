--- Shows a search in fzf-lua. fzf knows lines only, so each starts with a number that is not shown.
local preview = require("whereat.preview")

local M = {}

local SPLITS = { ["ctrl-s"] = "split", ["ctrl-v"] = "vsplit", ["ctrl-t"] = "tab split" }
-- fzf reads its list again only for a key, so new rows are announced by typing one into its terminal.
local RELOAD = { key = "ctrl-^", code = "\30" }

local function previewer_of(search, row_of)
  local Previewer = require("fzf-lua.previewer.builtin").base:extend()
  function Previewer:populate_preview_buf(line)
    local buffer = self:get_tmp_buffer()
    self:set_preview_buf(buffer)
    self.win:update_preview_title((search:hit_of(row_of(line)) or {}).path or "")
    preview.show(search, row_of(line), buffer, self.win.preview_winid)
  end
  return Previewer
end

--- @param search whereat.Search
function M.open(search, title, query)
  local listed, terminal = {}, nil
  local function row_of(line)
    return listed[tonumber((line or ""):match("^%d+"))]
  end
  local function chooser(split)
    return function(lines, options)
      search:choose(options.last_query, row_of(lines[1]), split)
    end
  end
  local actions = vim.tbl_map(chooser, SPLITS)
  actions.enter = chooser()
  actions[RELOAD.key] = { fn = function() end, reload = true, header = false }
  search.on_change = function()
    -- The terminal is gone once the picker is.
    pcall(function()
      vim.api.nvim_chan_send(vim.bo[terminal].channel, RELOAD.code)
    end)
  end
  require("fzf-lua").fzf_live(function(typed)
    return vim.tbl_map(function(row)
      table.insert(listed, row)
      return ("%d\t%s"):format(#listed, row.text)
    end, search:rows_for(type(typed) == "table" and typed[1] or typed))
  end, {
    query = query,
    exec_empty_query = true,
    actions = actions,
    fzf_opts = { ["--delimiter"] = "\t", ["--with-nth"] = "2..", ["--no-multi"] = true },
    previewer = {
      _ctor = function()
        return previewer_of(search, row_of)
      end,
    },
    winopts = {
      title = (" %s "):format(title),
      on_create = function()
        terminal = vim.api.nvim_get_current_buf()
      end,
    },
  })
end

return M
