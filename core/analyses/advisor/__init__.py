"""The advisor: utility terms that a fitted logit lacks, found by score tests and a learned reference."""
