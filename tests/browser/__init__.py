"""A package, so that the shared server ends with the last browser test."""
