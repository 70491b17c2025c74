import sys
import core.analyses.fit.nest_diagram
sys.modules[__name__] = sys.modules['core.analyses.fit.nest_diagram']
