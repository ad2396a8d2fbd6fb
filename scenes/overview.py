"""Prior, data and likelihood for each observation, on one sheet fit for a handout."""

import numpy as np

from seqbayes.stage.scene import LectureScene
from seqbayes.stage.script import Script
from seqbayes.visuals.sheet import Sheet


class OverviewScript(Script):
    def write(self) -> None:
        sheet = Sheet(self.views, self.telling_observations())
        history = self.problem.history
        prior = self.add(sheet.belief(0))
        self.open(self.add(sheet.margins()).show(), prior.show())

        for column, n in enumerate(sheet.numbers):
            first = "first" if self.settings.view.curves else "first-bare"
            case = "skipped" if sheet.skips(column) else first if column == 0 else ""
            pace = 1.0 if column < 2 else 0.55
            self.beat("column", n, case=case, slide=column < 2)
            if column:  # the posterior moves right, to be the next prior
                prior, following = self.add(prior.now), sheet.belief(column)
                prior.set(panel=prior.now.panel.but(numbered=(False, False)))
                self.play(prior.to(opacity=1.0, panel=following.panel, belief=following.belief), seconds=1.4 * pace)
            data = self.add(sheet.data(column).but(belief=history[n - 1], color=self.look.prior, arrival=0.0))
            self.play(data.show(), self.add(sheet.heading(column)).show(), seconds=0.4 * pace)
            self.play(data.to(arrival=1.0), seconds=0.8 * pace)
            self.play(self.add(sheet.likelihood(column)).show(), seconds=0.7 * pace)
            self.play(data.to(belief=history[n], color=self.look.posterior), seconds=1.4 * pace)
            self.hold(0.4)

        skipped = len(sheet.numbers) < self.problem.n
        self.beat("end", case="skipped" if skipped else "" if self.problem.n else "empty", slide=True)
        if self.problem.n:
            final, posterior = sheet.posterior(), self.add(prior.now)
            posterior.set(panel=posterior.now.panel.but(numbered=(False, False)))
            self.play(posterior.to(opacity=1.0, panel=final.panel, belief=final.belief, color=final.color), seconds=1.4)
        self.play(self.add(sheet.closing()).show(), seconds=0.6)
        self.hold(4.0)

    def telling_observations(self) -> list[int]:
        """All of them if they fit; else the first few, where most changes, and then ever fewer up to the last."""
        n, columns = self.problem.n, self.settings.view.columns
        if n <= columns:
            return list(range(1, n + 1))
        first = columns // 2
        later = np.geomspace(max(first, 1), n, columns - first + 1)[1:]
        return sorted({*range(1, first + 1), *np.round(later).astype(int).tolist()})


class Overview(LectureScene):
    script = OverviewScript
