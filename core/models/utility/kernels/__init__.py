"""Each family’s likelihood and probabilities on one block of data."""
