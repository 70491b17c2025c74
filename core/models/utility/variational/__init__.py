"""Variational Bayes: a full-covariance posterior for the population's parameters, with people's tastes integrated out."""
