"""Looking after a library: backup, check, and moving, removing and reinstating documents."""
