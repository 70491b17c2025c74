"""How predictions run as one or two inputs change."""
