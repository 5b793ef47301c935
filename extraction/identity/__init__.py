"""What people know a document by: its name, publisher, kind, date and aliases. `identify.py` has the flow."""
