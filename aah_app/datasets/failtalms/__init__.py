"""FAIL-TaLMs (Treviño et al., NAACL 2025): its queries, tool descriptors and recorded runs."""
