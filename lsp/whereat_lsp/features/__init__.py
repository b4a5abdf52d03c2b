"""The requests and notifications that the language server handles, each module with a `HANDLERS` table."""
