"""Findings as a document: Word, PDF, HTML, Excel or a folder of charts. It is handed a press to draw with."""
