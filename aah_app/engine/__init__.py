"""The agent loop, and all that opens, helps, judges and forks a session. One loop serves pages and commands."""
