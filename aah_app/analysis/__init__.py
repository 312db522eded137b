"""Many sessions at once: rates, paired comparisons, statistics and reports."""
