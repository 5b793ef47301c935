"""Ranking passages: the candidates, their features, and the networks that score them."""
