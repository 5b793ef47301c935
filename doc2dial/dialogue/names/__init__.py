"""Which documents a turn names: by brand, short name, abbreviation, misspelling or description."""
