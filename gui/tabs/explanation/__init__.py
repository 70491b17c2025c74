"""The Explanation tab: why a model predicts what it does."""

from gui.tabs.explanation.tab import ExplanationTab

__all__ = ["ExplanationTab"]
