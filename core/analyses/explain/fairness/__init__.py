"""Whether a model serves every group alike."""
