"""Our plots as Manim mobjects. They work in any scene, and the lecture's own scenes are made of them."""

from seqbayes.mobjects.data import DataMobject
from seqbayes.mobjects.plots import Observe
from seqbayes.mobjects.variance import VarianceMobject
from seqbayes.mobjects.weights import WeightMobject

__all__ = ["DataMobject", "Observe", "VarianceMobject", "WeightMobject"]
