"""Maximum likelihood for any family: blocks, draws, the optimiser and covariances."""
