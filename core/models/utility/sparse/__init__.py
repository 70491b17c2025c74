"""The lasso: it picks the terms of a logit, and what remains is fitted as usual."""
