import sys
import core.analyses.response.sensitivity
sys.modules[__name__] = sys.modules['core.analyses.response.sensitivity']
