"""Which model should we believe? Rivals bet on each point before it lands, after PRML figure 3.14."""

from dataclasses import replace
from typing import Any

import numpy as np
from manim import Animation, FadeIn, FadeOut

from seqbayes.mobjects import Observe
from seqbayes.mobjects.base import LectureMobject
from seqbayes.mobjects.change import Change
from seqbayes.sets.dressing import Dressing
from seqbayes.sets.lanes import heading, lanes
from seqbayes.sets.scoreboard import PITCH, Scoreboard
from seqbayes.sets.variant_names import listed, rival_names
from seqbayes.stage.scene import LectureScene
from seqbayes.story import findings
from seqbayes.story.contest import Contest
from seqbayes.story.schedule import arrivals
from seqbayes.visuals.bet import Bet, bell_gain
from seqbayes.visuals.brace import frame
from seqbayes.visuals.plotter import plotter_of
from seqbayes.visuals.text import LEFT, RIGHT
from seqbayes.visuals.tween import late
from seqbayes.wording.phrase import SILENCE, Phrase, fixed, from_log

BY_HAND = 2  # points whose scores are added up on screen


class Evidence(LectureScene):
    scene_name = "evidence"
    board: Scoreboard

    def construct(self) -> None:
        self.contest = contest = Contest.of(self.problem)
        self.dressing, n = Dressing(self, self.problem.n, beside_header=True), self.problem.n
        self.open(FadeIn(*self.set_the_stage()), self.dressing.explain())
        self.beat("ask", case="" if n else "empty")
        self.wait(4.0)
        if not n:
            return
        self.one_bet(contest.telling)
        if fitted := findings.fitted_beforehand(self.problem):
            what = listed(self.words(f"fitted-{name}", size=self.problem.prior.size) for name in fitted)
            self.beat("fitted", what=what)

        self.beat("rewind", slide=True)
        self.play(*self.lift_bets(), *self.board.wipe(), run_time=0.4)
        boxes = [data.panel.box._replace(bottom=data.panel.box.bottom - 2 * PITCH) for data in self.data]
        self.play(
            *(data.glide(box) for data, box in zip(self.data, boxes, strict=True)),
            *self.go_to(contest.telling + 1),
            run_time=0.8,
        )
        self.play(*self.go_to(0), self.dressing.state("log_evidence = sum ln bet"), cue="rewind")
        self.wait(2.0)
        self.board = Scoreboard(self, boxes, {"bet-height": "highlight", "bet-log": "highlight", "log-sum": "text"})
        sums = self.add_by_hand()

        self.beat("chances", slide=True)
        self.play(*self.lift_bets(), *self.board.wipe(), run_time=0.4)
        self.board = Scoreboard(self, boxes, {"log-evidence": "text", "chance": "posterior"})
        self.play(*self.go_to(done := min(BY_HAND, n)), *self.board.write("log-evidence", sums), run_time=0.8)
        self.play(FadeIn(*self.board.bars), *self.board.fill("chance", contest.chances(done).tolist()), cue="bars")
        self.wait(3.0)
        if n > done:
            self.beat("run", slide=True)
            for arrival in arrivals(n - done, 0, 6):
                self.play(*self.go_to(stop := done + arrival.stop), *self.tally(contest, stop), run_time=0.9)
                self.wait(0.4)

        share = round(100 * float(contest.chances(n).max()))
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
        boxes = [box._replace(top=box.top + second_line, bottom=box.bottom - PITCH - 6) for box in columns]
        self.data = lanes(rivals, boxes, self.plotter.data_space(boxes[0]).panel, self.problem.n)
        self.headings = [heading(self, name, box) for name, box in zip(self.names, columns, strict=True)]
        self.board = Scoreboard(self, boxes, {"bet-height": "highlight"})
        self.bets: list[LectureMobject[Bet]] = []
        seconds = (
            heading(self, text, box, "muted", 30.0) for text, box in zip(details, boxes, strict=True) if text.plain
        )
        spots = {"basis": (0, LEFT), "noise": (1, LEFT), "prior": (1, RIGHT)}
        self.common = {name: self.dressing.in_corner(trait, *spots[name]) for name, trait in common.items()}
        return [*self.data, *self.headings, *seconds, self.dressing.count, *self.common.values()]

    @property
    def starts_flat(self) -> bool:
        return bool(self.contest.sds(0).min() > self.data[0].panel.y.span)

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

    def add_by_hand(self) -> list[Phrase]:
        """Each number follows from those that are shown."""
        totals, cases = np.zeros(len(self.data)), ("flat", "unmagnified") if self.starts_flat else ("first", "")
        for seen in range(min(BY_HAND, self.problem.n)):
            self.beat("score", seen + 1, case=cases[seen])
            if seen:
                self.play(*self.lift_bets(), *self.board.wipe("bet-height", "bet-log"), run_time=0.4)
                self.play(*self.go_to(seen), run_time=1.0)
            self.place_bets(seen)
            logs = np.round(self.land(seen), 2)
            self.play(*self.board.write("bet-log", [fixed(log, 2) for log in logs]), run_time=0.6, cue="log")
            self.wait(1.0)
            totals = totals + logs
            sums = [fixed(total, 2) for total in totals]
            self.play(*self.board.write("log-sum", sums), run_time=0.6, cue="sum")
            self.wait(2.0)
        return sums

    def other_priors(self) -> None:
        factor, other = self.contest.under_other_priors()
        way, times = ("narrower", round(1 / factor)) if factor < 1 else ("wider", round(factor))
        leader = self.contest.leader
        hurt = other.totals[-1, leader] < self.contest.totals[-1, leader]
        case = (way if hurt else "changed") * other.overturns(self.contest)
        self.beat("prior", case=case, slide=True, name=self.names[other.leader], old=self.names[leader])
        stated = plotter_of(other.rivals[0]).constants()[1] if other.rivals[0].alpha else SILENCE
        outdated = [
            self.common[key].swap_for(self.dressing.in_corner(stated, 1).visual)
            for key in self.common.keys() & {"prior"}
        ]
        self.play(self.dressing.say(f"priors-{way}", factor=times), *outdated, cue="change")
        beliefs = (data.suppose(rival.history[-1]) for data, rival in zip(self.data, other.rivals, strict=True))
        self.play(*beliefs, *self.tally(other, self.problem.n), run_time=2.5)
        self.wait(4.0)

    def go_to(self, n: int) -> list[Animation]:
        return [
            Observe(*self.data, n=n),
            self.dressing.count.count_to(n, rate_func=late),
            *(data.settle() for data in self.data),
        ]

    def place_bets(self, seen: int) -> None:
        """All bells have one scale, unless the first are flat, and point to the side that has more room."""
        x, t, panel = float(self.problem.x[seen]), float(self.problem.t[seen]), self.data[0].panel
        alike = {0} if self.starts_flat and not seen else {self.contest.telling, *range(min(BY_HAND, self.problem.n))}
        gain = bell_gain(panel, x, 1 / (np.sqrt(2 * np.pi) * min(self.contest.sds(n).min() for n in alike)))
        self.bets = [
            LectureMobject(Bet(panel=v.panel, prediction=v.prediction, color=v.color, x=x, t=t, gain=gain, raised=0.0))
            for v in (data.visual for data in self.data)
        ]
        self.play(FadeIn(*self.bets), *(data.ribbon.animate.set_opacity(0.35) for data in self.data), run_time=0.4)
        self.play(*(Change(bet, lambda v: replace(v, raised=1.0)) for bet in self.bets), cue="bell")

    def land(self, seen: int) -> list[float]:
        """Gives the logs of the heights, as those are shown."""
        self.play(*(data.drop(seen + 1) for data in self.data), self.dressing.count.count_to(seen + 1), cue="lands")
        heights, logs = zip(*map(from_log, self.contest.scores(seen)), strict=True)
        reading = (Change(bet, lambda v: replace(v, read=1.0)) for bet in self.bets)
        self.play(*reading, *self.board.write("bet-height", heights), cue="height")
        return list(logs)

    def lift_bets(self) -> list[Animation]:
        return [FadeOut(*self.bets), *(FadeIn(data.ribbon) for data in self.data)]

    def tally(self, contest: Contest, n: int) -> list[Animation]:
        return [
            *self.board.write("log-evidence", [fixed(total, 2) for total in contest.totals[n]]),
            *self.board.fill("chance", contest.chances(n).tolist()),
        ]

    def point_at(self, rival: int) -> None:
        """Its frame stays to the end of the beat."""
        box = self.data[rival].panel.box
        around = LectureMobject(frame(box.grown(3), self.look.highlight))
        self.play(FadeIn(around), run_time=0.6)
        self.until_next_beat(around)
