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
DIM = 0.35  # the opacity of a line that has been used


class ProofScript(Script):
    thinking = 0.6

    def write(self) -> None:
        self.board = Board(self, SAFE.left, RIGHT_EDGE)
        self.example = Example(self, readout_at=Box(996, 430, RIGHT_EDGE + 10, 580))
        self.open(*show(self.example.data, self.example.title, self.example.count, self.example.variance))

        variance = self.the_predictive_variance()
        self.the_claim(variance)
        precision = self.precisions_add()
        covariance = self.invert_the_sum(precision)
        line = self.substitute(variance, covariance)
        self.read_off_the_signs(line)
        self.measure_the_gap(line)
        self.conclude(line)

    def the_predictive_variance(self) -> Line:
        board, example = self.board, self.example
        self.beat("average")
        model = board.write(board.set("function = w ^T phi", 110, 46), seconds=0.5)
        average = board.write(board.set("predictive = integral noise_model prior dw", 290, 50), seconds=0.7)
        notes: list[Actor[Any]] = [
            self.add(self.text("glossary", RIGHT_EDGE, 110, 32.0, RIGHT, "muted")),
            board.number(average, "3.57"),
            board.brace(average, "noise_model", self.words("noise"), "likelihood"),
            board.brace(average, "prior", self.words("belief"), "prior"),
        ]
        self.play(*show(*notes), seconds=0.5)

        self.beat("gaussian")
        gaussian = board.set("predictive = normal ( t | m0 ^T phi , var0 )", 520, 50)
        normal = board.write(gaussian, copies=average.now.originals("predictive ="), seconds=1.2)
        notes += [board.number(normal, "3.58"), board.brace(normal, "m0 ^T phi", self.words("mean"), "prior")]
        self.play(*show(*notes[-2:]), example.data.to(band_shown=1.0, samples_shown=0.0), seconds=0.8)

        self.beat("variance", slide=True)
        variance = board.write(board.set(VARIANCE, 760, 50), copies=normal.now.originals("var0"), seconds=1.4)
        notes += [
            board.number(variance, "3.59"),
            board.brace(variance, "noise", self.words("noise"), "likelihood"),
            board.brace(variance, "phi.l ^T.l S0 phi.r", self.words("doubt"), "prior"),
        ]
        self.play(*show(*notes[-3:], example.before_key), example.variance.to(belief_shown=1.0), seconds=0.7)
        self.hold(1.5)

        self.beat("observe", case="hypothetical" if example.hypothetical else "", slide=True)
        self.play(*hide(model, average, normal, *notes), seconds=0.4)
        board.rewrite(variance, board.set(VARIANCE, 205, 40), seconds=0.9)
        return variance

    def the_claim(self, variance: Line) -> None:
        board, example = self.board, self.example
        self.play(*example.arrive(), board.number(variance, "3.59").show(), seconds=0.9)
        self.play(*example.update(), seconds=1.5)

        self.beat("claim")
        lead = self.add(self.text("to-show", SAFE.left, 92, 36.0, LEFT, "muted"))
        claim = board.write(board.set(CLAIM, 560, 72, RIGHT_EDGE / 2, CENTRE), copies=variance.now.originals("var0"))
        self.hold(1.8)
        board.rewrite(claim, board.set(CLAIM, 92, 40, SAFE.left + lead.now.width + 30), seconds=0.9)
        number = board.number(claim, "3.111")
        self.play(*show(lead, number), seconds=0.3)
        self.goal: list[Actor[Any]] = [lead, claim, number]

    def precisions_add(self) -> Line:
        board = self.board
        self.beat("bayes", slide=True)
        rule = board.write(board.set("posterior ~ prior * likelihood", 350), seconds=0.7)

        self.beat("densities")
        densities = {
            "posterior": "( w.1 -.a m1.a ) ^T.1 S1 ^-1.s (.b w.2 -.b m1.b ).b",
            "prior": "( w.3 -.a m0.a ) ^T.3 S0 ^-1 (.b w.4 -.b m0.b ).b",
            "likelihood": "beta ( t_new - w.5 ^T.5 new.a ) ^2",
        }
        factors = []
        parts: dict[str, Term] = {}
        for y, (name, square) in zip((480, 580, 680), densities.items(), strict=True):
            density = board.set(f"{name} ~ exp (.e half {square} ).e", y, 42)
            factors.append(board.write(density, seconds=0.6))
            parts |= density.originals(square)
        self.play(self.add(board.set("new = phi_at_new", 205, 40, RIGHT_EDGE, RIGHT)).show(), seconds=0.5)
        self.hold(2.0)

        self.beat("exponents", slide=True)
        terms = "w.1 ^T.1 S1 ^-1.s w.2", "w.3 ^T.3 S0 ^-1 w.4", "beta w.5 ^T.5 new.a new.b ^T w.6"
        parts |= {"new.b": parts["new.a"], "^T": parts["^T.5"], "w.6": parts["w.5"]}
        self.play(*(actor.to(opacity=DIM) for actor in (rule, *factors)), seconds=0.3)
        line = board.write(board.set("{} = {} + {}".format(*terms), 840, 48), copies=parts, waves=terms, seconds=3.0)
        self.hold(1.5)

        self.beat("precision")
        board.rewrite(
            line, board.set(line.now.source, 560, 48), *hide(rule, *factors), waves=[line.now.source], seconds=1.1
        )
        board.rewrite(line, board.set("S1 ^-1.s = S0 ^-1 + beta new.a new.b ^T", 560, 48))
        note = board.brace(line, "S0 ^-1", self.words("precision"), "prior")
        self.play(note.show(), seconds=0.4)

        self.beat("invert", slide=True)
        self.play(note.hide(), seconds=0.3)
        inverted = "S1 = ( S0 ^-1 + beta new.a new.b ^T ) ^-1.s"
        board.rewrite(line, board.set(inverted, 560, 48), hops={"^-1.s": 50}, seconds=1.4)
        board.rewrite(line, board.set(inverted, 350), seconds=0.7)
        return line

    def invert_the_sum(self, line: Line) -> Line:
        board = self.board
        self.beat("identity")
        identity = board.write(board.set(f"( A + v.a v.b ^T ) ^-1.s = {INVERSE}", 840), seconds=0.8)
        number = board.number(identity, "3.110")
        self.play(number.show(), seconds=0.3)
        self.hold(1.5)

        self.beat("match")
        split = board.set("S1 = ( S0 ^-1 + root.a new.a root.b new.b ^T ) ^-1.s", 350)
        beta = line.now["beta"]
        board.rewrite(line, split, merges={"beta": "root.a"}, copies={"root.b": beta}, hops={"root.b": 55}, seconds=1.4)
        braces = [
            board.brace(line, "S0 ^-1", "= A", "prior"),
            board.brace(line, "root.a new.a", "= v", "likelihood"),
            board.brace(line, "root.b new.b ^T", "= v ^T", "likelihood"),
        ]
        self.play(*show(*braces), seconds=0.5)
        self.hold(1.0)

        self.beat("slots", slide=True)
        source = f"S1 = {INVERSE}"
        both = line.now.originals("S1 =") | identity.now.originals(INVERSE)
        result = board.write(board.set(source, 620), identity.to(opacity=DIM), number.to(opacity=DIM), copies=both)
        a_slots = {f"A.{k}": (f"(.a{k} S0.{k} ^-1.a{k} ).a{k}", "( S0 ^-1 )") for k in range(4)}
        v_slots = {f"v.{k}": (f"root.{k} new.{k}", f"root.{side} new.{side}") for k, side in enumerate("abba", 1)}
        for slots in (a_slots, v_slots):
            copies: dict[str, Term] = {}
            for slot, (filling, original) in slots.items():
                source = source.replace(slot, filling)
                pairs = zip(filling.split(), original.split(), strict=True)
                copies |= {word: line.now[name] for word, name in pairs if name not in "()"}
            places = {slot: filling.split()[1] for slot, (filling, _) in slots.items()}
            waves = [filling for filling, _ in slots.values()]
            board.rewrite(result, board.set(source, 620), copies=copies, merges=places, waves=waves, seconds=2.5)
        self.hold(0.6)

        self.beat("cancel")
        self.play(*hide(line, identity, number, *braces), seconds=0.3)
        struck = [f"^-1.{label}{k}" for k in range(4) for label in ("", "a")]
        source = " ".join(word for word in source.split() if word not in struck and word[0] not in "()")
        board.rewrite(result, board.set(source, 620, 48), struck=struck, seconds=2.5)

        self.beat("tidy")
        merges = {"root.1": "beta.1", "root.2": "beta.1", "root.3": "beta.3", "root.4": "beta.3"}
        hops = {"root.1": 55, "root.2": 60, "root.4": -60}
        board.rewrite(result, board.set(f"S1 = {COVARIANCE}", 620, 48), merges=merges, hops=hops)
        self.hold(1.2)
        return result

    def substitute(self, variance: Line, covariance: Line) -> Line:
        board = self.board
        self.beat("next", slide=True)
        source = VARIANCE.replace("var0", "var1").replace("S0", "S1.v")
        copies = variance.now.originals() | {"var1": variance.now["var0"], "S1.v": variance.now["S0"]}
        line = board.write(board.set(source, 420), copies=copies, seconds=1.2)
        same = [board.frame(term.box, "posterior", 8) for term in (line.now["S1.v"], covariance.now["S1"])]
        self.play(*show(*same), seconds=0.4)

        self.beat("substitute")
        self.play(*hide(*same), seconds=0.2)
        board.join(line, covariance)
        inside = board.set(source.replace("S1.v", f"(.s {COVARIANCE} ).s"), 420)
        board.rewrite(line, inside, waves=[f"(.s {COVARIANCE} ).s"], seconds=2.0)
        self.hold(0.8)

        self.beat("expand")
        first, numerator = "noise +.v phi.l ^T.l S0.0 phi.0", "beta.1 phi.n ^T.n S0.1 new.1 new.2 ^T.2 S0.2 phi.r"
        rest = f"- {{ {numerator} / {DENOMINATOR} }}"
        copies = line.now.originals() | {
            "phi.0": line.now["phi.r"],
            "phi.n": line.now["phi.l"],
            "^T.n": line.now["^T.l"],
        }
        waves = "phi.l ^T.l phi.n ^T.n", "phi.0 phi.r"
        expanded = board.set(f"var1 =.v {first} {rest}", 670)
        self.play(line.to(opacity=DIM), seconds=0.3)
        result = board.write(expanded, copies=copies, waves=waves, seconds=2.8)
        self.hold(0.8)

        self.beat("gather", slide=True)
        brace, recalled = board.brace(result, first, "= var0", "prior"), board.frame(variance.now.box(), "prior")
        self.play(line.hide(), *show(brace, recalled), seconds=0.5)
        self.hold(1.3)
        gathered = board.set(f"var1 =.v var0 {rest}", 670)
        board.rewrite(result, gathered, *hide(brace, recalled), copies=board.named(brace), seconds=1.3)
        return result

    def read_off_the_signs(self, line: Line) -> None:
        board = self.board

        def numerator(ending: str, **routes: Any) -> None:
            source = f"var1 =.v var0 - {{ beta.1 {FACTOR} {ending} / {DENOMINATOR} }}"
            board.rewrite(line, board.set(source, 510, 46), **routes)

        self.beat("transpose", slide=True)
        numerator("(.2 new.2 ^T.2 S0.2 phi.r ).2", seconds=1.0)
        self.hold(1.0)
        numerator("(.2 phi.r ^T.r S0.2 ^T.s new.2 ).2", hops={"phi.r": 115, "new.2": 60})

        self.beat("symmetric")
        second = "(.2 phi.r ^T.r S0.2 new.2 ).2"
        numerator(second, struck=["^T.s"])

        self.beat("square")
        twins = dict(zip(second.split(), FACTOR.split(), strict=True))
        numerator("^2", merges=twins, hops=dict.fromkeys(twins, 70))
        self.signs = [board.brace(line, f"beta.1 {FACTOR} ^2", ">= 0", side=-1)]
        self.play(*show(*self.signs), seconds=0.5)

        self.beat("denominator")
        form = board.brace(line, "new.3 ^T.3 S0.3 new.4", ">= 0")
        self.signs += [form, board.brace(line, DENOMINATOR, ">= 1", gap=84)]
        self.play(form.show(), seconds=0.5)
        self.hold(1.6)
        self.play(self.signs[-1].show(), seconds=0.5)

    def measure_the_gap(self, line: Line) -> None:
        board, example = self.board, self.example
        self.beat("gap", case="" if example.gap_is_visible else "thin", slide=True)
        self.play(*hide(*self.signs), seconds=0.3)
        box, sign = board.frame(line.now.box(DROP), margin=6), board.brace(line, DROP, ">= 0", "highlight", gap=16)
        self.play(*show(box, sign), example.variance.to(gap_shown=1.0), seconds=1.0)

        self.beat("probe", case=example.gap_shape)
        start, stop = example.sweep
        example.probe_at(start)
        self.play(example.variance.to(drop_shown=1.0, gap_shown=0.55), example.readout.show(), seconds=0.4)
        self.play(*example.probe(stop), seconds=3.2)

        self.beat("covariance", slide=True)
        meaning = board.brace(line, FACTOR, "= cov", side=-1, gap=26)
        self.play(meaning.show(), seconds=0.6)

        untouched = example.untouched()
        self.beat("equality", case="nowhere" if untouched is None else "")
        self.play(*example.probe(example.narrowest() if untouched is None else untouched), seconds=1.5)
        equality = board.write(board.set("var1 = var0 <=> cov =.z 0", 820), copies=line.now.originals("var1 var0"))
        self.hold(1.2)
        self.asides: list[Actor[Any]] = [meaning, equality, example.readout]

    def conclude(self, line: Line) -> None:
        board, example = self.board, self.example
        self.beat("conclusion", slide=True)
        self.play(*hide(*self.asides), example.variance.to(drop_shown=0.0, gap_shown=1.0), seconds=0.4)
        copies = line.now.originals("var1 var0") | {"<=": line.now["=.v"]}
        result = board.write(board.set(CLAIM, 820, 72, RIGHT_EDGE / 2, CENTRE), copies=copies, seconds=1.5)
        box, number = board.frame(result.now.box(), "text", 28), board.number(result, "3.111", gap=64)
        self.play(*show(box, number), *hide(*self.goal), seconds=0.6)
        self.hold(2.0)

        self.beat("drag", case="" if example.mean_follows else "slight")
        self.play(example.data.to(ghost_shown=0.0, cursor_shown=1.0), seconds=0.4)
        for share in (0.75, 0.25, None):
            self.play(example.drag(share), seconds=1.4)
        self.hold(1.5)


class Proof(LectureScene):
    script = ProofScript
