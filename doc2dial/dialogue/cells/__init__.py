"""The cells of comparisons, lists and review tables: each is the answer to one question within one document."""
