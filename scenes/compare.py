"""Two to four priors, noise levels, bases or orders of arrival, side by side on the same data."""

from manim import FadeIn, FadeOut

from seqbayes.lecture.settings.entries import Abridgeable
from seqbayes.mobjects import Observe
from seqbayes.passages.ridge import tell_the_ridge
from seqbayes.sets.columns import Columns
from seqbayes.stage.scene import LectureScene
from seqbayes.story import findings
from seqbayes.story.schedule import Arrival
from seqbayes.visuals.panel import Panel


class Compare(LectureScene):
    scene_name = "compare"
    Options = Abridgeable  # the short telling leaves out the link to least squares

    def construct(self) -> None:
        self.columns = columns = Columns(self)
        self.weights, self.data = columns.weights, columns.data
        self.open(FadeIn(*self.weights, *self.data, columns.count, columns.headings(), columns.reference_key()))

        self.beat("start", case=columns.difference)
        self.wait(4.0)
        for arrival in self.arrivals:
            self.observe(arrival)
        self.keep_in_view(self.problem.n, self.problem.n)
        self.zoom(columns.closer_views(), "apart")

        self.beat("end", case=self.verdict(), slide=True)
        self.play(FadeIn(*(w.truth for w in self.weights), *(data.truth for data in self.data), columns.truth_key()))
        self.wait(4.0)
        if columns.difference == "prior" and self.problem.n and not self.options.short:
            tell_the_ridge(self, self.problem.variants[0])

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
        count = self.columns.count.count_to(arrival.stop)
        self.play(*(data.drop(arrival) for data in self.data), count, run_time=pace)
        self.play(*(weights.show_likelihood(arrival) for weights in self.weights), run_time=0.8 * pace, cue="band")
        self.cue("multiply")
        self.play(
            Observe(*self.weights, *self.data), *self.columns.follow_first_column(arrival.stop), run_time=2.2 * pace
        )
        self.wait(1.2 * pace)
        self.play(FadeOut(*(w.band for w in self.weights)), *(data.settle() for data in self.data), run_time=0.35)

    def keep_in_view(self, seen: int, stop: int) -> None:
        self.zoom(self.columns.better_views(seen, stop), "zoom", seen)

    def zoom(self, panels: list[Panel] | None, step: str, number: int | None = None) -> None:
        if panels:
            self.beat(step, number)
            self.play(*(weights.zoom(panel) for weights, panel in zip(self.weights, panels, strict=True)), run_time=1.4)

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
