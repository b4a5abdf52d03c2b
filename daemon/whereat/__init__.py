"""whereat answers "where is it?" about a git repository, on any branch."""
