"""Two to four priors, noise levels, bases or orders of arrival, side by side on the same data."""

from seqbayes.stage import findings
from seqbayes.stage.actor import show
from seqbayes.stage.scene import LectureScene
from seqbayes.stage.schedule import Arrival, arrivals
from seqbayes.stage.script import Script
from seqbayes.visuals.columns import Columns
from seqbayes.visuals.panel import Panel


class CompareScript(Script):
    def write(self) -> None:
        columns = Columns(self.problem)
        self.columns = columns
        self.weights = [self.add(view) for view in columns.weight_spaces()]
        self.data = [self.add(view) for view in columns.data_spaces()]
        self.count = self.add(columns.count(0))
        self.open(
            *show(
                *self.weights, *self.data, self.count, self.add(columns.headings()), self.add(columns.reference_key())
            )
        )

        self.beat("start", case=columns.difference)
        self.hold(4.0)
        for arrival in arrivals(self.problem.n, self.settings.pacing.slow, self.settings.pacing.brisk):
            self.observe(arrival)
        self.keep_in_view(self.problem.n, self.problem.n)
        self.zoom(columns.closer_views([weights.now.panel for weights in self.weights]), "apart")

        self.beat("end", case=self.verdict(), slide=True)
        truth = [weights.to(truth_shown=1.0) for weights in self.weights] + [d.to(truth_shown=1.0) for d in self.data]
        self.play(*truth, self.add(columns.truth_key()).show())
        self.hold(4.0)

    def observe(self, arrival: Arrival) -> None:
        self.keep_in_view(arrival.seen, arrival.stop)
        pace = 1.0 if arrival.pace == "slow" else 0.55
        case = "batch" if arrival.pace == "batch" else ""
        if self.columns.difference == "order":
            seen = {
                tuple(sorted(zip(v.x[: arrival.stop], v.t[: arrival.stop], strict=True))) for v in self.problem.variants
            }
            case = "order" if len(seen) > 1 else "last"
        elif self.columns.difference == "prior" and case and not findings.agree(self.problem.variants, arrival.stop):
            case = "held"
        self.beat("observe", arrival.stop, case=case, slide=arrival.pace == "slow")
        for views, weights, data in zip(self.columns.variants, self.weights, self.data, strict=True):
            x, t = views.problem.x[: arrival.stop], views.problem.t[: arrival.stop]
            data.set(x=x, t=t, settled=arrival.seen, arrival=0.0, fresh=1.0)
            weights.set(band=views.likelihood(arrival.seen, arrival.stop))
        count = self.count.become(self.columns.count(arrival.stop))
        self.play(*(data.to(arrival=1.0) for data in self.data), count, seconds=pace)
        self.play(*(weights.to(band_shown=1.0) for weights in self.weights), seconds=0.8 * pace)
        morphs, reference = [], self.columns.reference(arrival.stop)
        for variant, weights, data in zip(self.problem.variants, self.weights, self.data, strict=True):
            after = {"belief": variant.history[arrival.stop], "color": self.look.posterior}
            morphs += [weights.to(ghost=reference, **after), data.to(**after)]
        self.play(*morphs, seconds=2.2 * pace)
        self.hold(1.2 * pace)
        self.play(
            *(w.to(band_shown=0.0) for w in self.weights), *(data.to(fresh=0.0) for data in self.data), seconds=0.35
        )

    def keep_in_view(self, seen: int, stop: int) -> None:
        self.zoom(self.columns.better_views([weights.now.panel for weights in self.weights], seen, stop), "zoom", seen)

    def zoom(self, panels: list[Panel] | None, step: str, number: int | None = None) -> None:
        if panels:
            self.beat(step, number)
            self.play(
                *(weights.to(panel=panel) for weights, panel in zip(self.weights, panels, strict=True)), seconds=1.4
            )

    def verdict(self) -> str:
        """What the final pictures bear out."""
        difference = self.columns.difference
        if not self.problem.n:
            return "empty"
        if difference != "prior":
            return difference
        if findings.agree(self.problem.variants, self.problem.n):
            return "alike" if findings.agree(self.problem.variants, 0) else "outvoted"
        return "unmeasured" if findings.leaves_directions_unmeasured(self.problem.variants[0]) else "prior"


class Compare(LectureScene):
    script = CompareScript
