"""Data sets, synthetic documents and training loops."""
