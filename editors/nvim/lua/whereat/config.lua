--- The user's options, over the defaults.

--- @class whereat.Options
--- @field cmd? string[] The language server's command line.
--- @field root_markers? string[] What marks the top of a repository or a collection.
--- @field yield? boolean Leave to a language's own server what that server can do.
--- @field disable? table<string, string[]> Capabilities to turn off, by filetype or "*".
--- @field reference_limit? integer Where a list of references is cut.
--- @field picker? "telescope"|"fzf-lua"|"snacks"|"select" By default the first that is installed.

local M = {}

local function defaults()
  -- `whereat setup nvim` writes this module, with the full path of the program that ran it.
  local written, path = pcall(require, "whereat.program")
  local program = written and vim.fn.executable(path) == 1 and path or "whereat"
  return { cmd = { program, "lsp" }, root_markers = { ".git", ".whereat.toml" }, yield = true, disable = {} }
end

--- @type whereat.Options
M.options = defaults()

--- @param options whereat.Options?
function M.set(options)
  M.options = vim.tbl_extend("force", defaults(), options or {})
end

return M
