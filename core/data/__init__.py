"""From files to choice data."""
