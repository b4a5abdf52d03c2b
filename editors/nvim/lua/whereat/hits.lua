--- Shows hits: in a picker or in the quickfix list.
local client = require("whereat.client")

local M = {}

--- One line, with nothing in it that a terminal or a picker would act on.
local function plain(text)
  return vim.trim((text:gsub("%c+", " ")))
end

--- Sentences about what the answer lacks, each marked as a warning.
function M.warnings(answer)
  return vim.tbl_map(function(gap)
    return "⚠ " .. plain(gap)
  end, answer.gaps)
end

--- The title, and after it what the answer lacks. A message would be hidden by the picker.
function M.prompt(answer, title)
  return table.concat({ title, unpack(M.warnings(answer)) }, "  ")
end

--- Return whether the answer has any hit, and say so if not.
local function worth_showing(answer, title)
  if #answer.results == 0 then
    vim.notify("whereat: " .. M.prompt(answer, title .. ": nothing found."))
  end
  return #answer.results > 0
end

M.plain, M.worth_showing = plain, worth_showing

function M.label(hit)
  return ("%s  %s"):format(plain(hit.title), plain(hit.where))
end

--- @param split? string A command that makes the window to open the hit in.
function M.open(hit, split)
  vim.cmd(split or "")
  vim.lsp.util.show_document({ uri = hit.uri, range = hit.range }, client.ENCODING, { focus = true })
end

--- Let the user choose a hit, in the order of the answer.
function M.pick(answer, title)
  if not worth_showing(answer, title) then
    return
  end
  vim.ui.select(answer.results, {
    prompt = M.prompt(answer, title),
    kind = "whereat",
    format_item = M.label,
  }, function(hit)
    if hit then
      M.open(hit)
    end
  end)
end

local function byte_column(hit, line)
  local skipped = (hit.text_column or 1) - 1
  return skipped + math.max(vim.fn.byteidxcomp(line, hit.column - 1 - skipped), 0) + 1
end

--- Put the hits in the quickfix list, in the order of the answer and below what it lacks.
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
  local warnings = vim.tbl_map(function(warning)
    return { text = warning }
  end, M.warnings(answer))
  title = answer.truncated and title .. " (cut)" or title
  vim.fn.setqflist({}, " ", { title = title, items = vim.list_extend(warnings, items) })
  vim.cmd("botright copen")
end

return M
