"""A survey with its named models and their results."""
