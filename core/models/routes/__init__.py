"""The recursive logit: a route is a series of choices of the next link."""
