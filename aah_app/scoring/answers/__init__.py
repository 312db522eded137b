"""Read an answer as models write them, and say where rules cannot tell."""
