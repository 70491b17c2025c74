"""The Data tab: how the table becomes choices."""

from gui.tabs.data.tab import DataTab

__all__ = ["DataTab"]
