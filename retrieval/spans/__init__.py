"""What to show of the ranked passages: the quotations, and the words to mark in them."""
