"""Finding sections and the words that answer."""
