"""The engine. It never imports Qt."""

__version__ = "0.2.0"
