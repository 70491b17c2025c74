import sys
import core.analyses.fit.goodness
sys.modules[__name__] = sys.modules['core.analyses.fit.goodness']
