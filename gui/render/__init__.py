"""A chart description drawn with pyqtgraph items, the same on screen and in every export."""
