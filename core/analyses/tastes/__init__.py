"""How tastes differ between people."""
