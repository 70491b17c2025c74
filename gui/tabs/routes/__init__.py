"""The tabs that a route study has in place of the usual ones."""
