"""What a model is, and the model file that holds it."""

from core.spec.base import Reading
from core.spec.model import CORRELATABLE, Distribution, LatentClass, Learning, Model, Nest, Options, Parameter
from core.spec.setup import EVERY_OTHER, Alternative, Code, Data, Join, Note, Setup
from core.spec.spec import Spec

__all__ = [
    "CORRELATABLE",
    "EVERY_OTHER",
    "Alternative",
    "Code",
    "Data",
    "Distribution",
    "Join",
    "LatentClass",
    "Learning",
    "Model",
    "Nest",
    "Note",
    "Options",
    "Parameter",
    "Reading",
    "Setup",
    "Spec",
]
