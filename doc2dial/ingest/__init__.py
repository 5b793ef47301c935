"""Bringing files into the library: scan, plan, extract, embed, commit, publish. Start reading at flow.py."""
