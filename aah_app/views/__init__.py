"""What pages and the terminal show of a session."""
