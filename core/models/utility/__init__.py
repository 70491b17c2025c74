"""Random-utility models: logit, network GEV, mixed, latent class and probit."""
