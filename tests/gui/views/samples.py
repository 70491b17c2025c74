import math

from core.results import Axis, Chart, Column, Line, Table

COLUMNS = (Column("name", "=name", "text"), Column("b", "Estimate", tip="Its <value>."))
TABLE = Table("t", "A & B", COLUMNS, (("=1+1", -1.23456789), ("<b>x</b>", math.nan), ("電車\tb", 2.0)), "A note")
CHART = Chart("Share / cost?", Axis("x"), Axis("y"), (Line(x=(0, 1), y=(0, 1)),))
