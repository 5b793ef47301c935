"""The revisions, numbered in order. There are no downgrades: go back by restoring a backup."""
