"""The Forecast tab."""

from gui.tabs.forecast.tab import ForecastTab

__all__ = ["ForecastTab"]
