"""The library's helpers: syncing, re-indexing, checking and backing up."""
