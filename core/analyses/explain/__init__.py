"""Explanations of any fitted model, in the user's own columns and units."""
