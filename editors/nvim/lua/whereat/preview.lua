--- Fills a picker's preview. The text comes from the server, which has unsaved edits and other revisions too.
local client = require("whereat.client")

local M = {}

local marks = vim.api.nvim_create_namespace("whereat.preview")
-- Counts the previews, so that a late answer does not replace a later one.
local latest = 0

local function fill(buffer, window, hit, text)
  local lines = vim.split(text, "\n")
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
  -- Colours alone: setting the filetype would start that language's plug-ins and servers.
  local filetype = vim.filetype.match({ filename = hit.path, contents = lines }) or ""
  vim.treesitter.stop(buffer)
  if not pcall(vim.treesitter.start, buffer, vim.treesitter.language.get_lang(filetype) or filetype) then
    vim.bo[buffer].syntax = filetype
  end
  local line = math.min(hit.line, #lines)
  vim.api.nvim_buf_clear_namespace(buffer, marks, 0, -1)
  vim.api.nvim_buf_set_extmark(buffer, marks, line - 1, 0, { line_hl_group = "Visual" })
  if vim.api.nvim_win_is_valid(window) and vim.api.nvim_win_get_buf(window) == buffer then
    vim.api.nvim_win_call(window, function()
      vim.fn.winrestview({ lnum = line, topline = math.max(1, line - math.floor(vim.fn.winheight(0) / 4)) })
    end)
  end
end

--- @param search whereat.Search
--- @param row whereat.Row?
function M.show(search, row, buffer, window)
  local hit = search:hit_of(row)
  latest = latest + 1
  local number = latest
  local function show_text(text)
    if number == latest and vim.api.nvim_buf_is_valid(buffer) then
      fill(buffer, window, hit, text)
    end
  end
  if hit then
    client.request("get", { textDocument = { uri = hit.uri } }, function(answer)
      show_text(answer.results[1].text)
    end, show_text, search.root)
  end
end

return M
