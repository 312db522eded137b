"""Reports: working out the tables, and writing them."""
