"""What a library keeps: its SQL tables and queries, its original files and its indexes. Start at storage.py."""
