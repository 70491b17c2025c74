"""What is shown of a variational fit: its write-up, its posterior and its ELBO."""
