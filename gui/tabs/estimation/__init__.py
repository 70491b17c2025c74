"""The Estimation tab: fitting the selected model, and reading its result."""

from gui.tabs.estimation.tab import EstimationTab

__all__ = ["EstimationTab"]
