--- Shows hits: in a picker, in the quickfix list, and read-only where they are on another revision.
local client = require("whereat.client")

local M = {}

--- One line, with nothing in it that a terminal or a picker would act on.
local function plain(text)
  return vim.trim((text:gsub("%c+", " ")))
end

local function jump(uri, hit)
  vim.lsp.util.show_document({ uri = uri, range = hit.range }, client.ENCODING, { focus = true })
end

local function open_revision(hit, commit)
  local name = ("whereat://%s//%s/%s"):format(hit.root, commit:sub(1, 12), hit.path)
  if vim.fn.bufloaded(name) == 1 then
    return jump(name, hit)
  end
  client.request("get", { root = hit.root, branch = commit, path = hit.path }, function(answer)
    local buffer = vim.fn.bufadd(name)
    vim.bo[buffer].buftype, vim.bo[buffer].swapfile, vim.bo[buffer].modeline = "nofile", false, false
    vim.fn.bufload(buffer)
    vim.bo[buffer].modifiable, vim.bo[buffer].readonly = true, false
    vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(answer.results[1].text, "\n"))
    vim.bo[buffer].modifiable, vim.bo[buffer].readonly = false, true
    vim.bo[buffer].filetype = vim.filetype.match({ filename = hit.path, buf = buffer }) or ""
    vim.b[buffer].whereat_root = client.root()
    jump(name, hit)
    if answer.truncated then
      vim.notify("whereat: This is only the start of the file.", vim.log.levels.WARN)
    end
  end)
end

--- Say what the list lacks, and return whether it has anything.
local function worth_showing(answer, title)
  if answer.pending.files > 0 then
    vim.notify(("whereat: %d files are not indexed yet."):format(answer.pending.files), vim.log.levels.WARN)
  end
  if #answer.results == 0 then
    vim.notify(("whereat: %s: nothing found."):format(title))
  end
  return #answer.results > 0
end

--- Let the user choose a hit, in the order of the answer.
--- @param on_revision boolean? Whether the answer is about a commit and not the working tree.
function M.pick(answer, title, on_revision)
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
    if hit and on_revision then
      open_revision(hit, answer.commit)
    elseif hit then
      jump(hit.uri, hit)
    end
  end)
end

local function byte_column(hit, line)
  local skipped = (hit.text_column or 1) - 1
  return skipped + math.max(vim.fn.byteidxcomp(line, hit.column - 1 - skipped), 0) + 1
end

--- Put the hits in the quickfix list, in the order of the answer.
--- @param describe? fun(hit: table): string By default, a hit's first line.
function M.list(answer, title, describe)
  if not worth_showing(answer, title) then
    return
  end
  local items = vim.tbl_map(function(hit)
    local line = hit.text:match("[^\n]*")
    return {
      filename = vim.uri_to_fname(hit.uri),
      lnum = hit.line,
      col = byte_column(hit, line),
      text = plain(describe and describe(hit) or line),
    }
  end, answer.results)
  vim.fn.setqflist({}, " ", { title = title, items = items })
  vim.cmd("botright copen")
end

return M
