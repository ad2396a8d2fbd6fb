"""One update of the lecture's own model, plotted beside the algebra: the set of the `proof` scene."""

from typing import Literal

import numpy as np

from seqbayes.paint.geometry import SAFE, Box
from seqbayes.stage import findings
from seqbayes.stage.actor import Change
from seqbayes.stage.script import Script
from seqbayes.visuals.framing import telling_step
from seqbayes.visuals.legend import key
from seqbayes.visuals.readout import readout
from seqbayes.visuals.text import LEFT, RIGHT, label
from seqbayes_core import Array

_DATA, _VARIANCE = Box(1410, 100, SAFE.right, 450), Box(1410, 530, SAFE.right, 868)


class Example:
    """From N observations to N + 1. With no data, the new point is hypothetical."""

    def __init__(self, script: Script, readout_at: Box) -> None:
        problem, views, model, look, words = script.problem, script.views, script.model, script.look, script.words
        self._model, self._look, self.hypothetical = model, look, not problem.n
        self._problem, n = problem, telling_step(problem)
        self.before = problem.history[n]
        if self.hypothetical:
            self.x = float(np.dot(problem.x_range, (0.25, 0.75)))
            self.t = float(
                (model.curve(self.before.mean, self.x) + 0.5 * np.sqrt(model.variance(self.before, self.x)))[0]
            )
        else:
            self.x, self.t = float(problem.x[n]), float(problem.t[n])
        self.after = model.observe(self.before, self.x, self.t)

        plot = views.variance_plot(_VARIANCE, n).but(
            color=look.prior, before=self.before, new_x=self.x, belief_shown=0.0
        )
        self.grid = plot.panel.grid
        spread = problem.settings.view.band * np.median(np.sqrt(model.variance(self.before, self.grid)))
        middle = np.median(model.curve(self.before.mean, self.grid))
        data = views.data_space(_DATA, n, also=[middle + np.array([-spread, spread]), np.array(self.t)])
        self.data = script.add(
            data.but(
                panel=data.panel.but(names=(), numbered=(False, True)),
                color=look.prior,
                x=np.append(data.x, self.x),
                t=np.append(data.t, self.t),
                arrival=0.0,
                fresh=1.0,
                hypothetical=self.hypothetical,
                ghost=self.before,
                cursor=self.x,
            )
        )
        self.variance = script.add(plot)
        self.title = script.add(label(look, views.t_name, _DATA.left, 82, 34.0, LEFT, room=220))
        self.count = script.add(script.text("count", SAFE.right, 82, 34.0, RIGHT, n=n))
        self._counted = label(
            look,
            words("hypothetical" if self.hypothetical else "count-next", n=n, next=n + 1),
            SAFE.right,
            82,
            34.0,
            RIGHT,
            room=205,
        )
        self.before_key = script.add(key(look, "thin", "prior", words.symbols["var0"].phrase, _VARIANCE.left, 508))
        self._after_key = script.add(
            key(look, "line", "posterior", words.symbols["var1"].phrase, SAFE.right, 508, RIGHT)
        )
        rows = {"x": "text", "variance-before": "prior", "drop": "highlight", "variance-after": "posterior"}
        self.readout = script.add(readout(look, words, rows, readout_at, plot).but(new_x=self.x))

    def arrive(self) -> list[Change]:
        return [
            self.data.to(arrival=1.0),
            self.variance.to(new_shown=1.0, before_shown=1.0),
            self.count.become(self._counted),
        ]

    def update(self) -> list[Change]:
        after = {"belief": self.after, "color": self._look.posterior}
        return [self.data.to(ghost_shown=1.0, **after), self.variance.to(**after), self._after_key.show()]

    @property
    def sweep(self) -> tuple[float, float]:
        """How far the probe can go and stay clear of the panel's edges."""
        return float(self.grid[4]), float(self.grid[-5])

    @property
    def gap_is_visible(self) -> bool:
        """Whether the two curves are anywhere further apart than they are thick."""
        return bool(self._drops(self.grid).max() * -self.variance.now.panel.gain[1] > 4)

    @property
    def gap_shape(self) -> Literal["", "level", "constant"]:
        drops = self._drops(np.linspace(*self.sweep, 200))
        change = np.ptp(drops) / max(drops.max(), 1e-300)
        return "" if change > findings.VISIBLE else "level" if change > 1e-9 else "constant"

    @property
    def mean_follows(self) -> bool:
        """Whether the mean can be seen to move when the new point does."""
        return findings.pull(self._problem, self.before, self.x) > findings.VISIBLE

    def _drops(self, x: Array) -> Array:
        return self._model.variance_drop(self.before, x, self.x)

    def probe_at(self, x: float) -> None:
        for actor in (self.variance, self.readout):
            actor.set(cursor=x)

    def probe(self, x: float) -> list[Change]:
        return [self.variance.to(cursor=x), self.readout.to(cursor=x)]

    def narrowest(self) -> float:
        """The x at which the variance drops least."""
        x = np.linspace(*self.sweep, 200)
        return float(x[np.argmin(self._drops(x))])

    def untouched(self) -> float | None:
        """The x in view, nearest the new point, at which the variance does not drop at all."""
        model, grid = self._model, self.grid
        for _ in range(5):  # each pass narrows in on the sign change by the grid's size
            signs = np.sign(self.before.function_covariance(model.features(grid), model.features(self.x))[:, 0])
            changes = np.flatnonzero(signs[:-1] != signs[1:])
            if not changes.size:
                return None if grid is self.grid else float(grid[0])
            nearest = changes[np.argmin(np.abs(grid[changes] - self.x))]
            grid = np.linspace(grid[nearest], grid[nearest + 1], 200)
        return float(grid[100])

    def drag(self, share: float | None) -> Change:
        """Move the new point to a share of the panel's height, or back to where it was observed."""
        data = self.data.now
        t = self.t if share is None else data.panel.y.low + share * data.panel.y.span
        return self.data.to(t=np.append(data.t[:-1], t), belief=self._model.observe(self.before, self.x, t))
