"""Two to four priors, noise levels, bases or orders of arrival, side by side on the same data."""

from seqbayes.stage.scene import LectureScene
from seqbayes.stage.schedule import Arrival, arrivals
from seqbayes.stage.script import Script
from seqbayes.visuals.columns import Columns


class CompareScript(Script):
    def write(self) -> None:
        columns = Columns(self.problem)
        self.columns = columns
        self.weights = [self.add(view) for view in columns.weight_spaces()]
        self.data = [self.add(view) for view in columns.data_spaces()]
        self.count = self.add(columns.count(0))
        self.open(*(actor.show() for actor in (*self.weights, *self.data, self.count, self.add(columns.headings()))))

        self.beat("start", case=columns.difference)
        self.hold(4.0)
        for arrival in arrivals(self.problem.n, self.settings.pacing.slow, self.settings.pacing.brisk):
            self.observe(arrival)
        self.keep_in_view(self.problem.n, self.problem.n)

        self.beat("end", case=self.verdict(), slide=True)
        self.play(
            *(actor.to(truth_shown=1.0) for actor in (*self.weights, *self.data)), self.add(columns.truth_key()).show()
        )
        self.hold(4.0)

    def observe(self, arrival: Arrival) -> None:
        self.keep_in_view(arrival.seen, arrival.stop)
        pace = 1.0 if arrival.pace == "slow" else 0.55
        case = "order" if self.columns.difference == "order" else "batch" if arrival.pace == "batch" else ""
        self.beat("observe", arrival.stop, case=case, slide=arrival.pace == "slow")
        for views, weights, data in zip(self.columns.variants, self.weights, self.data, strict=True):
            x, t = views.problem.x[: arrival.stop], views.problem.t[: arrival.stop]
            data.set(x=x, t=t, settled=arrival.seen, arrival=0.0, fresh=1.0)
            weights.set(band=views.likelihood(arrival.seen, arrival.stop))
        count = self.count.become(self.columns.count(arrival.stop))
        self.play(*(data.to(arrival=1.0) for data in self.data), count, seconds=pace)
        self.play(*(weights.to(band_shown=1.0) for weights in self.weights), seconds=0.8 * pace)
        morphs = [
            actor.to(belief=views.problem.history[arrival.stop], color=self.look.posterior)
            for views, *pair in zip(self.columns.variants, self.weights, self.data, strict=True)
            for actor in pair
        ]
        self.play(*morphs, seconds=2.2 * pace)
        self.hold(1.2 * pace)
        self.play(
            *(w.to(band_shown=0.0) for w in self.weights), *(data.to(fresh=0.0) for data in self.data), seconds=0.35
        )

    def keep_in_view(self, seen: int, stop: int) -> None:
        panels = self.columns.better_views([weights.now.panel for weights in self.weights], seen, stop)
        if panels:
            self.beat("zoom", seen)
            self.play(
                *(weights.to(panel=panel) for weights, panel in zip(self.weights, panels, strict=True)), seconds=1.4
            )

    def verdict(self) -> str:
        """What the final pictures bear out."""
        difference = self.columns.difference
        if not self.problem.n:
            return "empty"
        return "outvoted" if difference == "prior" and self.columns.agree() else difference


class Compare(LectureScene):
    script = CompareScript
