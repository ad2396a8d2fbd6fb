"""The type checker, which `make test` runs, catches slips in a scene even on a path that no test plays."""

import re
import sys

from running import run
from with_manim import ROOT

SLIPS = [
    "self.weights.show_likelyhood(self.arrivals[0])",
    "FadeIn(self.weights.densty)",
    "self.data.animate.restlye(samples_shown=0.0)",
    "self.data.restyle(sample_shown=0.0)",
    "self.weights.restyle(band_shwn=0.0)",
    "self.data.samples.set_opcity(0)",
    "replace(self.data.visual, ribon_shown=1.0)",
    "self.rule.light('prio')",
    "self.data.recolor('likelihod')",
    "self.play(Observe(self.data), runtime=2)",
    "Observe(self.data, runtime=2)",
    "self.beet('prior')",
    "self.spaces.move_prob",
]
HEAD = """\
from dataclasses import replace
from manim import FadeIn
from seqbayes.mobjects import Observe
from scenes.update import Update
class Slips(Update):
    def more(self) -> None:
        self.play(FadeIn(self.weights.density), self.data.animate.restyle(samples_shown=0.0), run_time=2)
"""


def test_a_misspelt_field_or_verb_is_an_error(tmp_path):
    (file := tmp_path / "slips.py").write_text(HEAD + "".join(f"        {slip}\n" for slip in SLIPS))
    done = run(sys.executable, "-m", "mypy", str(file), cwd=ROOT)
    lines = {int(line) for line in re.findall(r"slips\.py:(\d+): error", done.stdout)}
    assert [SLIPS[line - 8] if line > 7 else line for line in sorted(lines)] == SLIPS, done.stdout
