"""The findings that a report needs besides the results: the data, the equations, models side by side, the card."""

from core.analyses.reporting.card import CARD
from core.analyses.reporting.equations import EQUATIONS
from core.analyses.reporting.journal import JOURNAL
from core.analyses.reporting.sample import SAMPLE

REPORTING = (SAMPLE, EQUATIONS, JOURNAL, CARD)
