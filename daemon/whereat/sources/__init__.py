"""Which files a worktree, a folder or a commit holds now."""
