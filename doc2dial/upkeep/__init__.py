"""Looking after a library: backup, check and removal."""
