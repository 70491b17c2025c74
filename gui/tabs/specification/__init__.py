"""The Specification tab: a model built by mouse."""

from gui.tabs.specification.tab import SpecificationTab

__all__ = ["SpecificationTab"]
