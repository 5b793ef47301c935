"""Training the reader on labelled answer spans."""
