"""How the shares of the whole sample respond to an attribute."""
