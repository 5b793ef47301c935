"""Training the ranker on labelled conversations."""
