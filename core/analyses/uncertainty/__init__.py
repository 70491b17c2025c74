"""Intervals for whatever is worked out from a model's predictions."""
