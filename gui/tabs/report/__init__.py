"""The Report tab: what the report holds, the words around it, and its pages."""

from gui.tabs.report.tab import ReportTab

__all__ = ["ReportTab"]
