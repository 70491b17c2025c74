"""Findings to Word, PDF, HTML and Excel."""
