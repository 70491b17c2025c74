import sys
import core.analyses.fit.write_up
sys.modules[__name__] = sys.modules['core.analyses.fit.write_up']
