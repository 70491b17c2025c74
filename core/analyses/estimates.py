import sys
import core.analyses.fit.estimates
sys.modules[__name__] = sys.modules['core.analyses.fit.estimates']
