--- The subcommands of :Whereat, and their completion.
local client = require("whereat.client")
local hits = require("whereat.hits")
local live = require("whereat.live")
local pickers = require("whereat.pickers")

local M = {}

local SEARCH_LIMIT = 20
local TITLE_LENGTH = 60
local COMPLETION_MS = 2000

--- Go on with what was typed after the command, or else ask for it.
local function with_query(typed, prompt, go_on)
  if typed ~= "" then
    return go_on(typed)
  end
  vim.ui.input({ prompt = prompt .. ": " }, function(query)
    if query and vim.trim(query) ~= "" then
      go_on(query)
    end
  end)
end

--- The text that a range stands for: the last selection if the range is its lines, and else whole lines.
local function selected(call)
  local first, last = vim.fn.getpos("'<"), vim.fn.getpos("'>")
  if first[2] == call.line1 and last[2] == call.line2 and vim.fn.visualmode() == "v" then
    return table.concat(vim.fn.getregion(first, last), "\n")
  end
  return table.concat(vim.fn.getline(call.line1, call.line2), "\n")
end

local function finder(prompt, method, params)
  return function(typed, bang, call)
    if typed == "" and call and call.range > 0 then
      typed = vim.trim(selected(call))
    end
    -- A picker's prompt holds one line.
    local picker = not bang and not typed:find("\n") and pickers.chosen()
    if picker then
      return picker.open(live.new(method, params), prompt, typed)
    end
    with_query(typed, prompt, function(query)
      client.request(method, vim.tbl_extend("error", params, { query = query }), function(answer)
        local show = bang and hits.list or hits.pick
        show(answer, ("%s: %s"):format(prompt, vim.fn.strcharpart(hits.plain(query), 0, TITLE_LENGTH)))
      end)
    end)
  end
end

local function branch_names(answer)
  return vim.tbl_map(function(branch)
    return branch.name
  end, answer.results)
end

local function search_branch(branch, typed)
  finder("Search " .. branch, "search", { branch = branch, limit = SEARCH_LIMIT })(typed)
end

local subcommands = {
  search = finder("Search", "search", { limit = SEARCH_LIMIT }),
  docs = finder("Find doc about", "search", { scope = "docs", limit = SEARCH_LIMIT }),
  code = finder("Find code about", "search", { scope = "code", limit = SEARCH_LIMIT }),
  symbols = finder("Find symbol", "symbols", {}),
}

function subcommands.refs(name)
  local params = name ~= "" and { name = name } or vim.lsp.util.make_position_params(0, client.ENCODING)
  local title = "References to " .. (params.name or vim.fn.expand("<cword>"))
  client.request("references", params, function(answer)
    hits.list(answer, title)
  end)
end

function subcommands.branch(typed)
  if typed ~= "" then
    return search_branch(typed:match("^(%S+)%s*(.*)"))
  end
  client.request("branches", vim.empty_dict(), function(answer)
    vim.ui.select(branch_names(answer), { prompt = "Search which branch?" }, function(branch)
      if branch then
        search_branch(branch, "")
      end
    end)
  end)
end

function subcommands.impact(base)
  client.request("branchImpact", base ~= "" and { base = base } or vim.empty_dict(), function(answer)
    hits.list(answer, "Impact of this branch")
  end)
end

function subcommands.history(target, _, call)
  require("whereat.history").show(target, call)
end

function subcommands.status()
  client.request("status", { wait_ms = 0 }, function(status)
    vim.notify("whereat: " .. require("whereat.health").summary(status))
  end)
end

--- @param call table What `nvim_create_user_command` passes.
function M.run(call)
  local name, rest = call.args:match("^%s*(%S*)%s*(.-)%s*$")
  name = name == "" and "search" or name
  if subcommands[name] then
    return subcommands[name](rest, call.bang, call)
  end
  local known = table.concat(M.complete("", "Whereat "), ", ")
  client.show_error(("There is no subcommand `%s`. Use one of: %s."):format(name, known))
end

--- @param lead string The word being typed.
--- @param line string The command line up to the cursor.
function M.complete(lead, line)
  local words = vim.split(line:match("Wh%S*%s+(.*)") or "", "%s+")
  local candidates = {}
  if #words == 1 then
    candidates = vim.fn.sort(vim.tbl_keys(subcommands))
  elseif #words == 2 and (words[1] == "branch" or words[1] == "impact") then
    local answer = client.request_now("branches", vim.empty_dict(), COMPLETION_MS)
    candidates = answer and branch_names(answer) or {}
  end
  return vim.tbl_filter(function(candidate)
    return vim.startswith(candidate, lead)
  end, candidates)
end

return M
