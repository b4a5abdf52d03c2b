--- A search as one types, for any picker to show.
---
--- Each key sends a request that trusts the daemon's watcher. If the daemon says that it did not check the whole tree,
--- a pause in typing or a choice asks again with the full check. A choice is always a hit of the query in the prompt.
local client = require("whereat.client")
local hits = require("whereat.hits")

local M = {}

local PAUSE_MS = 400

--- @class whereat.Row
--- @field text string
--- @field hit? table None for a warning.

--- @class whereat.Search
--- @field root string?
--- @field on_change fun() The picker's, called when it should read `rows_for` again.
--- @field private typed string
--- @field private rows whereat.Row[]
--- @field private answered { query: string, checked: boolean } What the rows are an answer to.
local Search = {}
Search.__index = Search

--- @return whereat.Search
function M.new(method, params)
  return setmetatable({
    method = method,
    params = params,
    -- Soon the current buffer is the picker's.
    root = client.root(),
    on_change = function() end,
    typed = "",
    rows = {},
    answered = { query = "", checked = true },
  }, Search)
end

--- Warnings come first, where they are seen. Choosing one takes the best hit.
local function rows_of(answer)
  local rows = vim.tbl_map(function(warning)
    return { text = warning }
  end, hits.warnings(answer))
  for _, hit in ipairs(answer.results) do
    table.insert(rows, { text = hits.label(hit), hit = hit })
  end
  return rows
end

--- The hit that a row stands for.
--- @param row whereat.Row?
function Search:hit_of(row)
  row = row and row.hit and row or vim.iter(self.rows):find(function(other)
    return other.hit ~= nil
  end)
  return row and row.hit
end

--- @private
function Search:show(query, rows, checked)
  -- A list that is set anew loses the user's place in it.
  local changed = not vim.deep_equal(rows, self.rows)
  self.rows, self.answered = rows, { query = query, checked = checked }
  if changed then
    self.on_change()
  end
end

--- @private
function Search:send(query, trusting, on_answer, on_error)
  local params = vim.tbl_extend("error", self.params, { query = query, trust_watcher = trusting })
  client.request(self.method, params, on_answer, on_error, self.root)
end

--- @private
function Search:ask(query, trusting)
  self:send(query, trusting, function(answer)
    if self.typed ~= query then
      return
    end
    self:show(query, rows_of(answer), not answer.unchecked)
    if answer.unchecked then
      vim.defer_fn(function()
        if self.typed == query then
          self:ask(query, false)
        end
      end, PAUSE_MS)
    end
  end, function(message)
    if self.typed == query then
      self:show(query, rows_of({ gaps = { message }, results = {} }), false)
    end
  end)
end

--- The rows to show now. A new query keeps the old ones until `on_change`.
--- @return whereat.Row[]
function Search:rows_for(query)
  query = vim.trim(query)
  if query ~= self.typed then
    self.typed = query
    vim.schedule(function()
      if query == "" then
        self:show(query, {}, true)
      else
        self:ask(query, true)
      end
    end)
  end
  return self.rows
end

--- The hit as it is in a newer answer, where it may have moved. Nil if it is gone.
local function again(hit, answer)
  local nearest
  for _, other in ipairs(answer.results) do
    local same = other.uri == hit.uri and other.title == hit.title
    if same and (not nearest or math.abs(other.line - hit.line) < math.abs(nearest.line - hit.line)) then
      nearest = other
    end
  end
  return nearest
end

--- Open the chosen row, or the best hit of `query` if the row was listed for an earlier query.
--- @param row whereat.Row?
--- @param split? string See `hits.open`.
function Search:choose(query, row, split)
  query = vim.trim(query)
  local is_listed = self.answered.query == query and vim.iter(self.rows):any(function(other)
    return vim.deep_equal(other, row)
  end)
  local hit = is_listed and self:hit_of(row)
  self.typed = ""
  if hit and self.answered.checked then
    -- Scheduled, for the picker to leave insert mode first.
    return vim.schedule(function()
      hits.open(hit, split)
    end)
  elseif query == "" then
    return
  end
  self:send(query, false, function(answer)
    local current = hit and again(hit, answer) or not hit and answer.results[1]
    if current then
      hits.open(current, split)
    elseif hits.worth_showing(answer, query) then
      client.show_error(("%s has changed, and no longer matches."):format(hits.plain(hit.path)))
    end
  end)
end

return M
