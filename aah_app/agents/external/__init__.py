"""Someone's own agent in the seat: a function (`agent:`) or a program (`command:`). It keeps its loop and its state."""
