"""Which inputs a model relies on, judged from outside it."""
