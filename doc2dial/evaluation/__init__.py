"""Metrics, and scoring against labelled data."""
