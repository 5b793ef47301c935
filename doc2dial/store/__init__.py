"""The SQL store: tables and queries."""
