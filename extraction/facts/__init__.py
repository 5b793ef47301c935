"""From sections to typed facts."""
