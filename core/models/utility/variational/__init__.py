"""Variational Bayes: a full-covariance posterior for the population, with each person's tastes integrated out."""
