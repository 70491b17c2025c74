"""A specification worked out into parameters, formulas and a graph of nests."""
