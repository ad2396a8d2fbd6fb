"""Which model should we believe? Rivals bet on each point before it lands, after PRML figure 3.14."""

from dataclasses import replace
from typing import Any

import numpy as np
from manim import Animation, FadeIn, FadeOut

from seqbayes.mobjects import Observe
from seqbayes.mobjects.base import LectureMobject
from seqbayes.mobjects.change import Change
from seqbayes.paint.geometry import Box
from seqbayes.sets.dressing import Dressing
from seqbayes.sets.lanes import heading, lanes
from seqbayes.sets.scoreboard import PITCH, Scoreboard
from seqbayes.sets.variant_names import rival_names
from seqbayes.stage.scene import LectureScene
from seqbayes.story.contest import Contest
from seqbayes.story.schedule import arrivals
from seqbayes.visuals.bet import Bet
from seqbayes.visuals.brace import frame
from seqbayes.visuals.plotter import plotter_of
from seqbayes.visuals.text import LEFT, RIGHT, label
from seqbayes.wording.phrase import Phrase, fixed, from_log

ROWS = {"bet-height": "highlight", "bet-log": "highlight", "log-evidence": "text", "chance": "posterior"}
BY_HAND = 2  # points whose scores are added up on screen


class Evidence(LectureScene):
    scene_name = "evidence"

    def construct(self) -> None:
        self.contest = contest = Contest.of(self.problem)
        self.dressing, n = Dressing(self, self.problem.n, beside_header=True), self.problem.n
        self.open(FadeIn(*self.set_the_stage()))
        self.beat("ask", case="" if n else "empty")
        self.wait(4.0)
        if not n:
            return
        if self.problem.noise_estimated or self.problem.standardized:
            self.beat("fitted", case="" if self.problem.noise_estimated else "scaled")
        self.one_bet(contest.telling)

        self.beat("rewind", slide=True)
        self.play(*self.wipe(), run_time=0.4)
        self.play(*self.go_to(0), self.dressing.state("log_evidence = sum ln bet"), cue="rewind")
        self.wait(2.0)
        self.add_by_hand()
        self.beat("chances", slide=True)
        self.play(*self.wipe(), run_time=0.4)
        self.play(*self.go_to(done := min(BY_HAND, n)), run_time=0.8)
        self.play(FadeIn(*self.board.bars), *self.tally(contest, done), cue="bars")
        self.wait(3.0)
        if n > done:
            self.beat("run", slide=True)
            for arrival in arrivals(n - done, 0, 6):
                self.play(*self.go_to(stop := done + arrival.stop), *self.tally(contest, stop), run_time=0.9)
                self.wait(0.4)

        share = int(contest.percents(n)[contest.leader])
        self.beat("verdict", case=contest.verdict, slide=True, name=self.names[contest.leader], share=share)
        if contest.verdict != "tied":
            self.point_at(contest.leader)
        self.wait(3.5)
        self.other_priors()

    def set_the_stage(self) -> list[LectureMobject[Any]]:
        rivals = self.contest.rivals
        self.names, details, common = rival_names([plotter_of(rival) for rival in rivals])
        second_line = 40 * any(detail.plain for detail in details)
        columns = self.layout.lanes(len(rivals))
        boxes = [box._replace(top=box.top + second_line, bottom=box.bottom - 4 * PITCH - 30) for box in columns]
        self.data = lanes(self, rivals, boxes, self.problem.n)
        self.headings = [heading(self, name, box) for name, box in zip(self.names, columns, strict=True)]
        self.board = Scoreboard(self, [Box(b.left, b.bottom + 92, b.right, self.layout.floor) for b in boxes], ROWS)
        self.bets: list[LectureMobject[Bet]] = []
        seconds = (
            heading(self, text, box, "muted", 30.0) for text, box in zip(details, boxes, strict=True) if text.plain
        )
        left, room = self.layout.safe.left, self.layout.corner_width
        spots = (left, 0, LEFT), (left, 1, LEFT), (self.layout.safe.right, 1, RIGHT)
        self.common = {
            name: LectureMobject(label(self.look, common[name], x, self.layout.corners[row], 32.0, side, "muted", room))
            for name, (x, row, side) in zip(("basis", "noise", "prior"), spots, strict=True)
            if name in common
        }
        return [*self.data, *self.headings, *seconds, self.dressing.count, *self.common.values()]

    def one_bet(self, seen: int) -> None:
        self.beat("back", slide=True, n=seen)
        self.play(*self.go_to(seen), cue="back")
        self.beat("bet")
        self.place_bets(seen)
        self.wait(3.0)
        self.beat("land", slide=True)
        self.land(seen)
        self.wait(2.0)
        sizes = [rival.prior.size for rival in self.contest.rivals]
        for lesson, who in self.contest.lessons(seen).items():
            richer = np.sign(sizes[who] - sizes[self.contest.scores(seen).argmax()])
            self.beat(lesson, case={-1: "simple", 1: "flexible"}.get(int(richer), ""), name=self.names[who])
            self.point_at(who)
            self.wait(2.5)

    def add_by_hand(self) -> None:
        """Each number follows from those that are shown."""
        totals = np.zeros(len(self.data))
        for seen in range(min(BY_HAND, self.problem.n)):
            self.beat("score", seen + 1, case="" if seen else "first")
            if seen:
                self.play(*self.wipe(), run_time=0.4)
                self.play(*self.go_to(seen), run_time=1.0)
            self.place_bets(seen)
            logs = np.round(self.land(seen), 2)
            self.play(*self.board.write("bet-log", [fixed(log, 2) for log in logs]), run_time=0.6, cue="log")
            self.wait(1.0)
            totals = totals + logs
            self.play(*self.board.write("log-evidence", [fixed(t, 2) for t in totals]), run_time=0.6, cue="sum")
            self.wait(2.0)

    def other_priors(self) -> None:
        factor, other = self.contest.under_other_priors()
        changed = other.overturns(self.contest)
        way, times = ("narrower", round(1 / factor)) if factor < 1 else ("wider", round(factor))
        self.beat("prior", case="changed" * changed, slide=True, name=self.names[other.leader])
        outdated = [FadeOut(self.common["prior"])] if "prior" in self.common else []
        self.play(self.dressing.say(f"priors-{way}", factor=times), *outdated, cue="change")
        beliefs = (data.suppose(rival.history[-1]) for data, rival in zip(self.data, other.rivals, strict=True))
        self.play(*beliefs, *self.tally(other, self.problem.n), run_time=2.5)
        self.wait(4.0)

    def go_to(self, n: int) -> list[Animation]:
        return [Observe(*self.data, n=n), self.dressing.count.count_to(n), *(data.settle() for data in self.data)]

    def place_bets(self, seen: int) -> None:
        """All bells have one scale, and point to the side that has more room."""
        x, t, panel = float(self.problem.x[seen]), float(self.problem.t[seen]), self.data[0].panel
        shown = {self.contest.telling, *range(min(BY_HAND, self.problem.n))}
        gain = 0.45 * panel.box.width * np.sqrt(2 * np.pi) * min(self.contest.sds(n).min() for n in shown)
        gain *= 1 if x < np.mean(panel.x.range) else -1
        self.bets = [
            LectureMobject(
                Bet(panel=d.panel, x=x, t=t, mean=d.visual.prediction.mean(x).item(), sd=sd, gain=float(gain))
            )
            for d, sd in zip(self.data, self.contest.sds(seen).tolist(), strict=True)
        ]
        self.play(FadeIn(*self.bets), *(data.ribbon.animate.set_opacity(0.45) for data in self.data), run_time=0.4)
        self.play(*(Change(bet, lambda v: replace(v, raised=1.0)) for bet in self.bets), cue="bell")

    def land(self, seen: int) -> list[float]:
        """Gives the logs of the heights, as those are shown."""
        self.play(*(data.drop(seen + 1) for data in self.data), cue="lands")
        heights, logs = zip(*map(from_log, self.contest.scores(seen)), strict=True)
        reading = (Change(bet, lambda v: replace(v, read=1.0)) for bet in self.bets)
        self.play(*reading, *self.board.write("bet-height", heights), cue="height")
        return list(logs)

    def wipe(self) -> list[Animation]:
        ribbons = (FadeIn(data.ribbon) for data in self.data)
        return [
            FadeOut(*self.bets),
            *ribbons,
            *self.board.write("bet-height", None),
            *self.board.write("bet-log", None),
        ]

    def tally(self, contest: Contest, n: int) -> list[Animation]:
        def percent(value: int) -> Phrase:
            return self.words(
                "percent-under" if value < 1 else "percent-over" if value > 99 else "percent", share=value
            )

        return [
            *self.board.write("log-evidence", [fixed(total, 2) for total in contest.totals[n]]),
            *self.board.write("chance", [percent(value) for value in contest.percents(n).tolist()]),
            *self.board.fill(contest.chances(n).tolist()),
        ]

    def point_at(self, rival: int) -> None:
        """Its frame stays to the end of the beat."""
        box = self.data[rival].panel.box
        around = LectureMobject(frame(box.grown(3), self.look.highlight))
        self.play(FadeIn(around), run_time=0.6)
        self.until_next_beat(around)
