"""RoTBench (Ye et al., EMNLP 2024): its cases, its protocol and its scoring rules."""
