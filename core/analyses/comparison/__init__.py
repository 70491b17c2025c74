"""Every model of the study, fitted on the same people and scored on the same others."""

from core.analyses.comparison.analysis import COMPARISON

__all__ = ["COMPARISON"]
