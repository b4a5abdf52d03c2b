"""Every command, with its module under `commands/` and its summary, in the order of `whereat --help`."""

GROUPS: dict[str, dict[str, tuple[str, str]]] = {
    "Find": {
        "search": ("search", "Search code and docs, in words or by name"),
        "symbols": ("navigation", "Find definitions by name, prefix, camel humps or a near miss"),
        "def": ("navigation", "Go to the definition of a name or position"),
        "refs": ("navigation", "List the references to a name or position"),
        "callers": ("navigation", "List the functions that call a name or position"),
        "callees": ("navigation", "List the functions that a name or position calls"),
        "hierarchy": ("navigation", "List callers, callees, supertypes or subtypes"),
        "grep": ("patterns", "List the lines that match a regular expression"),
        "ast": ("patterns", "Find code by its syntax"),
        "files": ("files", "Find files by a few characters of their paths"),
        "outline": ("files", "List the symbols of a file"),
        "get": ("files", "Print lines of a file, on any branch"),
        "web": ("web", "Answer a question from the web, through the answer pool"),
    },
    "Understand": {
        "map": ("briefing", "Sum up a repository: languages, layout, entry points, main symbols"),
        "context": ("briefing", "Gather the code, tests and docs that a task needs"),
        "deps": ("graph", "List what a file or symbol depends on, or what depends on it"),
        "impact": ("graph", "List what a change to a file or symbol may break"),
        "diff": ("graph", "Compare the symbols of two branches"),
        "cycles": ("graph", "List the files that import each other"),
        "importance": ("graph", "Rank files by how much depends on them"),
        "packages": ("graph", "List outside packages, and the files that use each"),
    },
    "Index": {
        "index": ("indexes", "Index a repository now"),
        "status": ("indexes", "Show how far the index has got, or why a file is not in it"),
        "branches": ("indexes", "List branches and worktrees, and which are indexed"),
        "repo": ("registry", "Name repositories, to search several at once"),
        "collection": ("registry", "Name plain folders of notes or docs to search"),
        "calibrate": ("search", "Fit `search --cut calibrated` to this repository"),
        "export": ("transfer", "Write an index to a file"),
        "import": ("transfer", "Read an index that `export` wrote"),
    },
    "Connect": {
        "setup": ("setup", "Add whereat to a coding agent or an editor"),
        "hooks": ("hooks", "Let git tell whereat of checkouts, commits and merges"),
        "completion": ("completion", "Print the script that completes commands in bash, zsh or fish"),
        "lsp": ("adapters", "Run the language server on stdio"),
        "mcp": ("adapters", "Run the MCP server on stdio"),
        "gateway": ("gateway", "Serve repositories to a team over HTTP"),
        "dashboard": ("gateway", "Open the pages of this machine's indexes and answer pool"),
    },
    "Maintain": {
        "daemon": ("daemon", "Start, stop or look at the daemon"),
        "model": ("model", "Look at, fetch or carry over the embedding model"),
        "doctor": ("housekeeping", "Check the installation, and say how to mend it"),
        "gc": ("housekeeping", "Free the space of deleted branches and unused content"),
        "forget": ("housekeeping", "Drop all that is stored of one repository"),
        "uninstall": ("uninstall", "Take back every hook and set-up entry"),
    },
}

COMMANDS = {name: row for group in GROUPS.values() for name, row in group.items()}
