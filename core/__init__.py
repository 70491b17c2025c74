"""The engine. It never imports Qt."""

__version__ = "0.4.0"
