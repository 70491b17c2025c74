"""Widgets that show results, and the small pieces that every tab shares."""
