"""A chart description drawn with pyqtgraph items and painter paths, the same on screen and in every export."""
