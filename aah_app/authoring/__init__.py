"""Writing tasks: proving that they can be solved, trying their tools, and saving edits."""
