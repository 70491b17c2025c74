"""The engine. It never imports Qt."""

__version__ = "0.6.0"
