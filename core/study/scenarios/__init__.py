"""A scenario, worked out into the data and the model that it would give."""
