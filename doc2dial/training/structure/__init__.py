"""Pre-training and fine-tuning the structure model."""
