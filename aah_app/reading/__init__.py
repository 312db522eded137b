"""Files to text, documents and rows, by libraries, with the place of each problem."""
