"""Public data sets, each in a folder of its own, and what they share: fetching, finding and importing files."""
