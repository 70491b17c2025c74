import sys
import core.analyses.response.elasticities
sys.modules[__name__] = sys.modules['core.analyses.response.elasticities']
