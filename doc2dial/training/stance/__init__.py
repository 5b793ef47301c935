"""Training of the model that tells cover from exclusion."""
