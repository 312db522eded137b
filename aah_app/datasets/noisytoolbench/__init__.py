"""NoisyToolBench: requests with a missing, ambiguous or wrong fact, and requests beyond the tools."""
