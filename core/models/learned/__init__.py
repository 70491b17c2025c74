"""Models that learn their own form: networks, hybrids and trees, over one encoder."""
