import sys
import core.analyses.fit.meanings
sys.modules[__name__] = sys.modules['core.analyses.fit.meanings']
