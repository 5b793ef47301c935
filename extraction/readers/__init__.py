"""From a file's bytes to blocks in reading order."""
