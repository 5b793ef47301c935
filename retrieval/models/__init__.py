"""The pretrained transformers that retrieval runs, with our adapters."""
