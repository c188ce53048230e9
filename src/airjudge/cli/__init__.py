"""The `airjudge` command."""
