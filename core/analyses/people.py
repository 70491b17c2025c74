import sys
import core.analyses.tastes.people
sys.modules[__name__] = sys.modules['core.analyses.tastes.people']
