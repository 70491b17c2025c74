"""What keeps a random-utility model from being estimated, in plain words."""
