"""Training the model that tells which document a turn names."""
