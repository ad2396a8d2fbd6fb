"""The proof of (3.111): an observation never raises the predictive variance."""

from typing import Any

from seqbayes.paint.geometry import SAFE, Box
from seqbayes.stage.actor import Actor, hide, show
from seqbayes.stage.board import Board, Line
from seqbayes.stage.example import Example
from seqbayes.stage.scene import LectureScene
from seqbayes.stage.script import Script
from seqbayes.visuals.formula import Term
from seqbayes.visuals.text import CENTRE, LEFT, RIGHT

# In a formula "new" is φ(x_{N+1}), and a name ending in 0 or 1 is before or after that observation.
# A word keeps its ".label" from line to line, and that is how it is followed across the board.
VARIANCE = "var0 =.v noise +.v phi.l ^T.l S0 phi.r"
CLAIM = "var1 <= var0"
INVERSE = "A.0 ^-1.0 - { (.1 A.1 ^-1.1 v.1 ).1 (.2 v.2 ^T.2 A.2 ^-1.2 ).2 / 1 +.d v.3 ^T.3 A.3 ^-1.3 v.4 }"
DENOMINATOR = "1 +.d beta.3 new.3 ^T.3 S0.3 new.4"
COVARIANCE = f"S0.0 - {{ beta.1 S0.1 new.1 new.2 ^T.2 S0.2 / {DENOMINATOR} }}"
FACTOR = "(.1 phi.n ^T.n S0.1 new.1 ).1"
DROP = f"{{ beta.1 {FACTOR} ^2 / {DENOMINATOR} }}"

RIGHT_EDGE = 1280.0


class ProofScript(Script):
    thinking = 1.6

    def write(self) -> None:
        self.board = Board(self, SAFE.left, RIGHT_EDGE)
        self.example = Example(self, readout_at=Box(950, 720, RIGHT_EDGE, 870))
        self.open(self.example.data.show(), self.example.title.show(), self.example.count.show())

        variance = self.the_predictive_variance()
        self.the_claim(variance)
        covariance = self.precisions_add()
        covariance = self.invert_the_sum(covariance)
        line = self.substitute(variance, covariance)
        self.read_off_the_signs(line)
        self.measure_the_gap(line)
        self.conclude(line)

    def the_predictive_variance(self) -> Line:
        board, example = self.board, self.example
        self.beat("average")
        average = board.write(board.set("predictive = integral noise_model prior dw", 210, 50))
        notes: list[Actor[Any]] = [
            board.number(average, "3.57"),
            board.brace(average, "noise_model", self.words("noise"), "likelihood"),
            board.brace(average, "prior", self.words("belief"), "prior"),
        ]
        self.play(*show(*notes), seconds=0.5)

        self.beat("gaussian")
        gaussian = board.set("predictive = normal ( t | m0 ^T phi , var0 )", 470, 50)
        normal = board.write(gaussian, average.now.originals("predictive ="), seconds=1.2)
        notes.append(board.number(normal, "3.58"))
        self.play(notes[-1].show(), example.data.to(band_shown=1.0, samples_shown=0.0), seconds=0.8)

        self.beat("variance", slide=True)
        variance = board.write(board.set(VARIANCE, 700, 50), normal.now.originals("var0"), seconds=1.4)
        notes += [
            board.number(variance, "3.59"),
            board.brace(variance, "noise", self.words("noise"), "likelihood"),
            board.brace(variance, "phi.l ^T.l S0 phi.r", self.words("doubt"), "prior"),
        ]
        self.play(*show(*notes[-3:]), example.variance.show(), example.before_key.show(), seconds=0.7)
        self.hold(1.5)

        self.beat("observe", case="hypothetical" if example.hypothetical else "", slide=True)
        self.play(average.hide(), normal.hide(), *hide(*notes), seconds=0.4)
        board.rewrite(variance, board.set(VARIANCE, 205, 40), seconds=0.9)
        return variance

    def the_claim(self, variance: Line) -> None:
        board, example = self.board, self.example
        definition = self.add(board.set("new = phi_at_new", 205, 40, RIGHT_EDGE, RIGHT))
        arrive = (
            example.data.to(arrival=1.0),
            example.variance.to(new_shown=1.0, before_shown=1.0),
            example.count.become(example.counted),
        )
        self.play(*arrive, board.number(variance, "3.59").show(), definition.show(), seconds=0.9)
        after = {"belief": example.after, "color": self.look.posterior}
        self.play(
            example.data.to(ghost_shown=1.0, **after),
            example.variance.to(**after),
            example.after_key.show(),
            seconds=1.5,
        )

        self.beat("claim")
        lead = self.add(self.text("to-show", SAFE.left, 92, 36.0, LEFT, "muted"))
        claim = board.write(board.set(CLAIM, 560, 72, RIGHT_EDGE / 2, CENTRE), variance.now.originals("var0"))
        self.hold(1.8)
        board.rewrite(claim, board.set(CLAIM, 92, 40, SAFE.left + lead.now.width + 30), seconds=0.9)
        self.goal: list[Actor[Any]] = [lead, claim, board.number(claim, "3.111")]
        self.play(lead.show(), self.goal[-1].show(), seconds=0.3)

    def precisions_add(self) -> Line:
        board = self.board
        self.beat("bayes", slide=True)
        rule = board.write(board.set("posterior ~ prior * likelihood", 430, 48), seconds=0.7)

        self.beat("exponents")
        exponents = "w.1 ^T.1 S1 ^-1.s w.2 = w.3 ^T.3 S0 ^-1 w.4 + beta w.5 ^T.5 new.a new.b ^T w.6"
        groups = {"posterior": "S1", "prior": "S0", "likelihood": "beta"}
        line = board.write(
            board.set(exponents, 640, 48), {word: rule.now[term] for term, word in groups.items()}, seconds=1.5
        )
        self.hold(1.5)

        self.beat("precision")
        self.hold(1.0)
        board.rewrite(line, board.set("S1 ^-1.s = S0 ^-1 + beta new.a new.b ^T", 640, 48), seconds=2.0)
        name = board.brace(line, "S0 ^-1", self.words("precision"), "prior")
        self.play(name.show(), seconds=0.4)

        self.beat("invert", slide=True)
        self.play(name.hide(), seconds=0.3)
        inverted = "S1 = ( S0 ^-1 + beta new.a new.b ^T ) ^-1.s"
        board.rewrite(line, board.set(inverted, 640, 48), rule.hide(), hops={"^-1.s": 50}, seconds=1.4)
        board.rewrite(line, board.set(inverted, 360), seconds=0.7)
        return line

    def invert_the_sum(self, line: Line) -> Line:
        board = self.board
        self.beat("identity")
        identity = board.write(board.set(f"( A + v.a v.b ^T ) ^-1.s = {INVERSE}", 610), seconds=0.8)
        notes = [board.number(identity, "3.110")]
        self.play(notes[0].show(), seconds=0.3)
        self.hold(1.5)

        self.beat("match")
        split = board.set("S1 = ( S0 ^-1 + root.a new.a root.b new.b ^T ) ^-1.s", 360)
        halves = {"root.a": line.now["beta"], "root.b": line.now["beta"]}
        board.rewrite(line, split, splits=halves, hops={"root.b": 55}, seconds=1.4)
        braces = [
            board.brace(line, "S0 ^-1", "= A", "prior"),
            board.brace(line, "root.a new.a", "= v", "likelihood"),
            board.brace(line, "root.b new.b ^T", "= v ^T", "likelihood"),
        ]
        self.play(*show(*braces), seconds=0.5)
        self.hold(1.0)

        self.beat("slots", slide=True)
        result = board.write(
            board.set(f"S1 = {INVERSE}", 830), line.now.originals("S1 =") | identity.now.originals(INVERSE), seconds=1.2
        )
        self.play(identity.to(opacity=0.45), notes[0].to(opacity=0.45), seconds=0.3)
        source = result.now.source
        copies: dict[str, Term] = {}
        for k in range(4):
            source = source.replace(f"A.{k}", f"(.a{k} S0.{k} ^-1.a{k} ).a{k}")
            copies |= {f"S0.{k}": line.now["S0"], f"^-1.a{k}": line.now["^-1"]}
        board.rewrite(result, board.set(source, 830), copies=copies, seconds=1.9)
        copies = {}
        for k, half in enumerate("abba", 1):
            source = source.replace(f"v.{k}", f"root.{k} new.{k}")
            copies |= {f"root.{k}": line.now[f"root.{half}"], f"new.{k}": line.now[f"new.{half}"]}
        board.rewrite(result, board.set(source, 830), copies=copies, seconds=1.9)
        self.hold(0.6)

        self.beat("cancel")
        self.play(*hide(line, identity, *notes, *braces), seconds=0.3)
        board.rewrite(result, board.set(source, 600), seconds=0.6)
        struck = tuple(f"^-1.{label}{k}" for k in range(4) for label in ("", "a"))
        source = " ".join(word for word in source.split() if word not in struck and word[0] not in "()")
        board.rewrite(result, board.set(source, 600, 48), struck=struck, seconds=2.2)

        self.beat("tidy")
        merges = {"root.1": "beta.1", "root.2": "beta.1", "root.3": "beta.3", "root.4": "beta.3"}
        hops = {"root.1": 55, "root.2": 60, "root.4": -60}
        board.rewrite(result, board.set(f"S1 = {COVARIANCE}", 600, 48), merges=merges, hops=hops)
        self.hold(1.2)
        return result

    def substitute(self, variance: Line, covariance: Line) -> Line:
        board = self.board
        self.beat("next", slide=True)
        board.rewrite(covariance, board.set(covariance.now.source, 680), seconds=0.5)
        source = VARIANCE.replace("var0", "var1").replace("S0", "S1.v")
        copies = variance.now.originals() | {"var1": variance.now["var0"], "S1.v": variance.now["S0"]}
        line = board.write(board.set(source, 430), copies, seconds=1.2)
        slots = [board.frame(term.box, "posterior", 8) for term in (line.now["S1.v"], covariance.now["S1"])]
        self.play(*show(*slots), seconds=0.4)

        self.beat("substitute")
        self.play(*hide(*slots), seconds=0.2)
        inside = board.set(source.replace("S1.v", f"(.s {COVARIANCE} ).s"), 430)
        board.rewrite(line, inside, copies=covariance.now.originals(COVARIANCE), seconds=2.0)
        self.hold(0.8)

        self.beat("expand")
        self.play(covariance.hide(), seconds=0.3)
        first, numerator = "noise +.v phi.l ^T.l S0.0 phi.0", "beta.1 phi.n ^T.n S0.1 new.1 new.2 ^T.2 S0.2 phi.r"
        rest = f"- {{ {numerator} / {DENOMINATOR} }}"
        outside = {"phi.0": line.now["phi.r"], "phi.n": line.now["phi.l"], "^T.n": line.now["^T.l"]}
        expanded = board.write(
            board.set(f"var1 =.v {first} {rest}", 680),
            line.now.originals() | outside,
            seconds=2.2,
            late=(*outside, "phi.r"),
        )
        self.hold(0.8)

        self.beat("gather", slide=True)
        brace = board.brace(expanded, first, "= var0", "prior")
        recalled = board.frame(variance.now.box(), "prior")
        self.play(line.hide(), brace.show(), recalled.show(), seconds=0.5)
        self.hold(1.3)
        self.play(brace.hide(), recalled.hide(), seconds=0.3)
        board.rewrite(
            expanded, board.set(f"var1 =.v var0 {rest}", 680), merges=dict.fromkeys(first.split(), "var0"), seconds=1.3
        )
        return expanded

    def read_off_the_signs(self, line: Line) -> None:
        board = self.board

        def with_numerator(numerator: str) -> str:
            return f"var1 =.v var0 - {{ beta.1 {FACTOR} {numerator} / {DENOMINATOR} }}"

        self.beat("symmetric", slide=True)
        board.rewrite(line, board.set(with_numerator("(.2 new.2 ^T.2 S0.2 phi.r ).2"), 480, 50), seconds=1.1)
        self.hold(1.2)
        flipped = board.set(with_numerator("(.2 phi.r ^T.2 S0.2 new.2 ).2"), 480, 50)
        board.rewrite(line, flipped, hops={"phi.r": 115, "new.2": 60})

        self.beat("square")
        twins = dict(zip(["(.2", "phi.r", "^T.2", "S0.2", "new.2", ").2"], FACTOR.split(), strict=True))
        board.rewrite(line, board.set(with_numerator("^2"), 480, 50), merges=twins, hops=dict.fromkeys(twins, 70))
        self.signs: list[Actor[Any]] = [board.brace(line, f"beta.1 {FACTOR} ^2", ">= 0", side=-1)]
        self.play(self.signs[0].show(), seconds=0.5)

        self.beat("denominator")
        self.signs.append(board.brace(line, DENOMINATOR, ">= 1"))
        self.play(self.signs[1].show(), seconds=0.5)
        self.hold(1.0)

    def measure_the_gap(self, line: Line) -> None:
        board, example = self.board, self.example
        self.beat("gap", slide=True)
        self.play(*hide(*self.signs), seconds=0.3)
        self.signs = [board.frame(line.now.box(DROP), margin=10), board.brace(line, DROP, ">= 0", "highlight", gap=20)]
        self.play(*show(*self.signs), example.variance.to(gap_shown=1.0), seconds=1.0)

        self.beat("probe")
        example.probe_at(float(example.grid[0]))
        self.play(example.variance.to(drop_shown=1.0, gap_shown=0.55), example.readout.show(), seconds=0.4)
        self.play(*example.probe(float(example.grid[-1])), seconds=3.5)

        untouched = example.untouched()
        self.beat("equality", case="nowhere" if untouched is None else "", slide=True)
        self.play(*example.probe(example.narrowest() if untouched is None else untouched), seconds=1.5)
        condition = board.set("var1 = var0 <=> phi.n ^T.n S0.1 new.1 =.z 0", 780, 42)
        self.equality = board.write(condition, line.now.originals("var1 var0 phi.n ^T.n S0.1 new.1"), seconds=1.3)
        self.hold(1.5)

    def conclude(self, line: Line) -> None:
        board, example = self.board, self.example
        self.beat("conclusion", slide=True)
        self.play(
            example.readout.hide(),
            example.variance.to(drop_shown=0.0, gap_shown=1.0),
            self.equality.hide(),
            seconds=0.4,
        )
        copies = line.now.originals("var1 var0") | {"<=": line.now["=.v"]}
        result = board.write(board.set(CLAIM, 810, 72, RIGHT_EDGE / 2, CENTRE), copies, seconds=1.5)
        box, number = board.frame(result.now.box(), "text", 28), board.number(result, "3.111", gap=64)
        self.play(box.show(), number.show(), *hide(*self.goal), seconds=0.6)
        self.hold(2.0)

        self.beat("drag")
        for share in (0.88, 0.12, None):
            self.play(example.drag(share), seconds=1.6)
        self.hold(2.0)


class Proof(LectureScene):
    script = ProofScript
