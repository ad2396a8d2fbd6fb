"""The lecture's title, over its own model's curves drawing together."""

from seqbayes.paint.geometry import FRAME, Box
from seqbayes.stage.scene import LectureScene
from seqbayes.stage.script import Script
from seqbayes.visuals.text import paragraph
from seqbayes.wording.phrase import Phrase


class TitleScript(Script):
    @property
    def heading(self) -> Phrase:
        return self.views.title

    def write(self) -> None:
        settings, n = self.settings, self.problem.n
        subtitle = self.words("subtitle") if settings.subtitle is None else Phrase.literal(settings.subtitle)
        view = self.views.data_space(Box(FRAME.left, 470, FRAME.right, FRAME.bottom))
        start = self.problem.history[min(self.problem.prior.size, n // 2)]
        curves = self.add(
            view.but(panel=view.panel.bare(), belief=start, x=self.problem.x, t=self.problem.t, arrival=0.0)
        )
        title = self.add(paragraph(self.look, self.heading, Box(140, 90, 1780, 310), 96.0))
        below = self.add(paragraph(self.look, subtitle, Box(140, 320, 1780, 420), 46.0, "muted"))
        for actor in (curves, title, below):
            actor.set(opacity=1.0)

        self.beat("open")
        self.hold(0.8)
        self.play(curves.to(arrival=1.0, belief=self.problem.history[n], color=self.views.color(n)), seconds=2.0)
        self.hold(1.8)


class Title(LectureScene):
    script = TitleScript
