--- :Whereat history: a symbol's commits in a picker, and what the chosen one did to it in a diff.
local client = require("whereat.client")
local hits = require("whereat.hits")

local M = {}

--- Put one half of a diff in the current window, in a buffer that goes with the window.
local function show_side(side, heading)
  local buffer = vim.api.nvim_create_buf(false, true)
  local options = vim.bo[buffer]
  options.bufhidden, options.modeline = "wipe", false
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split((side.text:gsub("\n$", "")), "\n"))
  vim.api.nvim_win_set_buf(0, buffer)
  options.modifiable, options.filetype = false, vim.filetype.match({ filename = side.label, buf = buffer }) or ""
  vim.wo.winbar = hits.plain(heading):gsub("%%", "%%%%")
  vim.keymap.set("n", "q", "<Cmd>tabclose<CR>", { buffer = buffer, desc = "Close this diff" })
  vim.cmd("diffthis")
end

local function show_diff(commit)
  vim.cmd("tab split")
  show_side(commit.old, commit.old.label)
  vim.cmd("rightbelow vsplit")
  show_side(commit.new, ("%s  %s"):format(commit.new.label, commit.subject))
end

--- @param target string Empty for the symbol at or around the cursor.
--- @param call table What `nvim_create_user_command` passes. A range stands for its lines.
function M.show(target, call)
  local params = target ~= "" and { target = target } or vim.lsp.util.make_position_params(0, client.ENCODING)
  if target == "" and call.range > 0 then
    params.position, params.end_line = { line = call.line1 - 1, character = 0 }, call.line2
  end
  client.request("history", params, function(answer)
    local title = hits.plain("History of " .. table.concat(answer.targets, ", "))
    if not hits.worth_showing(answer, title) then
      return
    end
    vim.ui.select(answer.results, {
      prompt = hits.prompt(answer, title),
      kind = "whereat",
      format_item = function(commit)
        return hits.plain(("%s  %s  (%s; %s)"):format(commit.commit:sub(1, 10), commit.subject, commit.change, commit.byline))
      end,
    }, function(commit)
      if commit then
        show_diff(commit)
      end
    end)
  end)
end

return M
