"""What a fit found: its estimates, how well it fits, its nests, and whether its errors can be trusted."""
