"""What nodes share, in SQLite or in PostgreSQL."""
