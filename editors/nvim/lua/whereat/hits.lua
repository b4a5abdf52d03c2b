--- Shows hits: in a picker or in the quickfix list.
local client = require("whereat.client")

local M = {}

--- One line, with nothing in it that a terminal or a picker would act on.
local function plain(text)
  return vim.trim((text:gsub("%c+", " ")))
end

--- Say what the list lacks, and return whether it has anything.
local function worth_showing(answer, title)
  if answer.pending.files > 0 then
    vim.notify(("whereat: %d files are not indexed yet."):format(answer.pending.files), vim.log.levels.WARN)
  end
  for _, gap in ipairs(answer.gaps or {}) do
    vim.notify("whereat: " .. gap, vim.log.levels.WARN)
  end
  for wrong, right in pairs(answer.corrections or {}) do
    vim.notify(("whereat: searched for %s in place of %s."):format(right, wrong))
  end
  if #answer.results == 0 then
    vim.notify(("whereat: %s: nothing found."):format(title))
  end
  return #answer.results > 0
end

M.plain, M.worth_showing = plain, worth_showing

--- Let the user choose a hit, in the order of the answer.
function M.pick(answer, title)
  if not worth_showing(answer, title) then
    return
  end
  vim.ui.select(answer.results, {
    prompt = title,
    kind = "whereat",
    format_item = function(hit)
      return ("%s  %s:%d"):format(plain(hit.title), plain(hit.path), hit.line)
    end,
  }, function(hit)
    if hit then
      vim.lsp.util.show_document({ uri = hit.uri, range = hit.range }, client.ENCODING, { focus = true })
    end
  end)
end

local function byte_column(hit, line)
  local skipped = (hit.text_column or 1) - 1
  return skipped + math.max(vim.fn.byteidxcomp(line, hit.column - 1 - skipped), 0) + 1
end

--- Put the hits in the quickfix list, in the order of the answer.
function M.list(answer, title)
  if not worth_showing(answer, title) then
    return
  end
  local items = vim.tbl_map(function(hit)
    local line = hit.text:match("[^\n]*")
    return {
      filename = vim.uri_to_fname(hit.uri),
      lnum = hit.line,
      col = byte_column(hit, line),
      text = plain(hit.note and ("%s: %s"):format(hit.note, hit.title) or line),
    }
  end, answer.results)
  vim.fn.setqflist({}, " ", { title = answer.truncated and title .. " (cut)" or title, items = items })
  vim.cmd("botright copen")
end

return M
