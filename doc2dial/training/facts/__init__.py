"""Training the facts model."""
