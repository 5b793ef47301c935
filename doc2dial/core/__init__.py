"""Types, errors, settings, text folding and model loading."""
