"""The proof of (3.111): an observation never raises the predictive variance."""

from typing import Unpack

from manim import FadeIn, FadeOut, Mobject, Write

from seqbayes.mobjects.formulas import FormulaMobject, Routes
from seqbayes.sets.blackboard import Blackboard
from seqbayes.sets.proof_plots import ProofPlots
from seqbayes.stage.scene import LectureScene
from seqbayes.visuals.formula import Term

# In a formula "new" is φ(x_{N+1}), and a name ending in 0 or 1 is before or after that observation.
# A word keeps its ".label" from line to line, and that is how it is followed across the board.
VARIANCE = "var0 =.v noise +.v phi.l ^T.l S0 phi.r"
CLAIM = "var1 <= var0"
INVERSE = "A.0 ^-1.0 - { (.1 A.1 ^-1.1 v.1 ).1 (.2 v.2 ^T.2 A.2 ^-1.2 ).2 / 1 +.d v.3 ^T.3 A.3 ^-1.3 v.4 }"
DENOMINATOR = "1 +.d beta.3 new.3 ^T.3 S0.3 new.4"
COVARIANCE = f"S0.0 - {{ beta.1 S0.1 new.1 new.2 ^T.2 S0.2 / {DENOMINATOR} }}"
FACTOR = "(.1 phi.n ^T.n S0.1 new.1 ).1"
DROP = f"{{ beta.1 {FACTOR} ^2 / {DENOMINATOR} }}"

DIM = 0.35  # the opacity of a line that has been used


class Proof(LectureScene):
    scene_name = "proof"
    thinking = 0.6

    def construct(self) -> None:
        self.board, self.plots = Blackboard(self, self.layout.beside_algebra()[0]), ProofPlots(self)
        self.data, self.variance = self.plots.data, self.plots.variance
        self.open(FadeIn(self.data, self.variance, self.plots.title, self.plots.count))

        variance = self.the_predictive_variance()
        self.the_claim(variance)
        precision = self.precisions_add()
        covariance = self.invert_the_sum(precision)
        line = self.substitute(variance, covariance)
        self.read_off_the_signs(line)
        self.measure_the_gap(line)
        self.conclude(line)

    def write(self, line: FormulaMobject, run_time: float) -> None:
        self.play(Write(line), run_time=run_time)  # type: ignore[arg-type]  # Manim's annotation knows only VMobjects

    def the_predictive_variance(self) -> FormulaMobject:
        board = self.board
        self.beat("average")
        model = board.line("function = w ^T phi", 3.185, 46)
        average = board.line("predictive = integral noise_model prior dw", 1.85, 50)
        self.write(model, run_time=0.5)
        self.write(average, run_time=0.7)
        notes: list[Mobject] = [
            board.remark("glossary", 3.185, 32, "right"),
            board.number(average, "3.57"),
            board.brace(average, "noise_model", self.words("noise"), "likelihood"),
            board.brace(average, "prior", self.words("belief"), "prior"),
        ]
        self.play(FadeIn(*notes), run_time=0.5)

        self.beat("gaussian")
        normal = board.line("predictive = normal ( t | m0 ^T phi , var0 )", 0.15, 50)
        self.play(normal.assemble(copies=average.terms("predictive =")), run_time=1.2)
        notes += [board.number(normal, "3.58"), board.brace(normal, "m0 ^T phi", self.words("mean"), "prior")]
        self.play(FadeIn(*notes[-2:], self.data.ribbon), FadeOut(self.data.samples), run_time=0.8)

        self.beat("variance", slide=True)
        variance = board.line(VARIANCE, -1.63, 50)
        self.play(variance.assemble(copies=normal.terms("var0")), run_time=1.4)
        notes += [
            board.number(variance, "3.59"),
            board.brace(variance, "noise", self.words("noise"), "likelihood"),
            board.brace(variance, "phi.l ^T.l S0 phi.r", self.words("doubt"), "prior"),
        ]
        self.play(FadeIn(*notes[-3:], self.plots.before_key, self.variance.curve), run_time=0.7)
        self.wait(1.5)

        self.beat("observe", case="hypothetical" if self.plots.hypothetical else "", slide=True)
        self.play(FadeOut(model, average, normal, *notes), run_time=0.4)
        self.play(variance.rewrite(board.line(VARIANCE, 2.48, 40)), run_time=0.9)
        return variance

    def the_claim(self, variance: FormulaMobject) -> None:
        board = self.board
        self.play(*self.plots.arrive(), FadeIn(board.number(variance, "3.59")), run_time=0.9)
        self.play(*self.plots.update(), run_time=1.5)

        self.beat("claim")
        lead, claim = board.remark("to-show", 3.32, 36), board.line(CLAIM, -0.15, 72, "centre")
        self.play(claim.assemble(copies=variance.terms("var0")))
        self.wait(1.8)
        self.play(claim.rewrite(board.line(CLAIM, 3.32, 40, lead)), run_time=0.9)
        number = board.number(claim, "3.111")
        self.play(FadeIn(lead, number), run_time=0.3)
        self.goal: list[Mobject] = [lead, claim, number]

    def precisions_add(self) -> FormulaMobject:
        board = self.board
        self.beat("bayes", slide=True)
        rule = board.line("posterior ~ prior * likelihood", 1.41)
        self.write(rule, run_time=0.7)

        self.beat("densities")
        densities = {
            "posterior": "( w.1 -.a m1.a ) ^T.1 S1 ^-1.s (.b w.2 -.b m1.b ).b",
            "prior": "( w.3 -.a m0.a ) ^T.3 S0 ^-1 (.b w.4 -.b m0.b ).b",
            "likelihood": "beta ( t_new - w.5 ^T.5 new.a ) ^2",
        }
        factors = []
        parts: dict[str, Term] = {}
        for y, (name, square) in zip((0.444, -0.3, -1.04), densities.items(), strict=True):
            factors.append(board.line(f"{name} ~ exp (.e half {square} ).e", y, 42))
            parts |= factors[-1].terms(square)
            self.write(factors[-1], run_time=0.6)
        self.play(FadeIn(board.line("new = phi_at_new", 2.48, 40, "right")), run_time=0.5)
        self.wait(2.0)

        self.beat("exponents", slide=True)
        terms = "w.1 ^T.1 S1 ^-1.s w.2", "w.3 ^T.3 S0 ^-1 w.4", "beta w.5 ^T.5 new.a new.b ^T w.6"
        parts |= {"new.b": parts["new.a"], "^T": parts["^T.5"], "w.6": parts["w.5"]}
        self.play(*(used.animate.set_opacity(DIM) for used in (rule, *factors)), run_time=0.3)
        line = board.line("{} = {} + {}".format(*terms), -2.22, 48)
        self.play(line.assemble(copies=parts, waves=terms), run_time=3.0)
        self.wait(1.5)

        self.beat("precision")
        raised = board.line(line.source, -0.15, 48)
        self.play(line.rewrite(raised, waves=[line.source]), FadeOut(rule, *factors), run_time=1.1)
        self.play(line.rewrite(board.line("S1 ^-1.s = S0 ^-1 + beta new.a new.b ^T", -0.15, 48)))
        note = board.brace(line, "S0 ^-1", self.words("precision"), "prior")
        self.play(FadeIn(note), run_time=0.4)

        self.beat("invert", slide=True)
        self.play(FadeOut(note), run_time=0.3)
        inverted = "S1 = ( S0 ^-1 + beta new.a new.b ^T ) ^-1.s"
        self.play(line.rewrite(board.line(inverted, -0.15, 48), hops={"^-1.s": 0.37}), run_time=1.4)
        self.play(line.rewrite(board.line(inverted, 1.41)), run_time=0.7)
        return line

    def invert_the_sum(self, line: FormulaMobject) -> FormulaMobject:
        board = self.board
        self.beat("identity")
        identity = board.line(f"( A + v.a v.b ^T ) ^-1.s = {INVERSE}", -2.22)
        number = board.number(identity, "3.110")
        self.write(identity, run_time=0.8)
        self.play(FadeIn(number), run_time=0.3)
        self.wait(1.5)

        self.beat("match")
        split = board.line("S1 = ( S0 ^-1 + root.a new.a root.b new.b ^T ) ^-1.s", 1.41)
        beta = {"root.b": line.term("beta")}
        self.play(line.rewrite(split, merges={"beta": "root.a"}, copies=beta, hops={"root.b": 0.41}), run_time=1.4)
        braces = [
            board.brace(line, "S0 ^-1", "= A", "prior"),
            board.brace(line, "root.a new.a", "= v", "likelihood"),
            board.brace(line, "root.b new.b ^T", "= v ^T", "likelihood"),
        ]
        self.play(FadeIn(*braces), run_time=0.5)
        self.wait(1.0)

        self.beat("slots", slide=True)
        source = f"S1 = {INVERSE}"
        result, both = board.line(source, -0.59), line.terms("S1 =") | identity.terms(INVERSE)
        self.play(result.assemble(copies=both), identity.animate.set_opacity(DIM), number.animate.set_opacity(DIM))
        a_slots = {f"A.{k}": (f"(.a{k} S0.{k} ^-1.a{k} ).a{k}", "( S0 ^-1 )") for k in range(4)}
        v_slots = {f"v.{k}": (f"root.{k} new.{k}", f"root.{side} new.{side}") for k, side in enumerate("abba", 1)}
        for slots in (a_slots, v_slots):
            copies: dict[str, Term] = {}
            for slot, (filling, original) in slots.items():
                source = source.replace(slot, filling)
                pairs = zip(filling.split(), original.split(), strict=True)
                copies |= {word: line.term(name) for word, name in pairs if name not in "()"}
            places = {slot: filling.split()[1] for slot, (filling, _) in slots.items()}
            waves = [filling for filling, _ in slots.values()]
            filled = board.line(source, -0.59)
            self.play(result.rewrite(filled, copies=copies, merges=places, waves=waves), run_time=2.5)
        self.wait(0.6)

        self.beat("cancel")
        self.play(FadeOut(line, identity, number, *braces), run_time=0.3)
        struck = [f"^-1.{label}{k}" for k in range(4) for label in ("", "a")]
        source = " ".join(word for word in source.split() if word not in struck and word[0] not in "()")
        self.play(result.rewrite(board.line(source, -0.59, 48), struck=struck), run_time=2.5)

        self.beat("tidy")
        merges = {"root.1": "beta.1", "root.2": "beta.1", "root.3": "beta.3", "root.4": "beta.3"}
        hops = {"root.1": 0.41, "root.2": 0.44, "root.4": -0.44}
        self.play(result.rewrite(board.line(f"S1 = {COVARIANCE}", -0.59, 48), merges=merges, hops=hops))
        self.wait(1.2)
        return result

    def substitute(self, variance: FormulaMobject, covariance: FormulaMobject) -> FormulaMobject:
        board = self.board
        self.beat("next", slide=True)
        source = VARIANCE.replace("var0", "var1").replace("S0", "S1.v")
        copies = variance.terms() | {"var1": variance.term("var0"), "S1.v": variance.term("S0")}
        line = board.line(source, 0.89)
        self.play(line.assemble(copies=copies), run_time=1.2)
        same = [board.frame(line, "S1.v", "posterior", 0.06), board.frame(covariance, "S1", "posterior", 0.06)]
        self.play(FadeIn(*same), run_time=0.4)

        self.beat("substitute")
        self.play(FadeOut(*same), run_time=0.2)
        line.take_over(covariance)
        self.remove(covariance)
        inside = board.line(source.replace("S1.v", f"(.s {COVARIANCE} ).s"), 0.89)
        self.play(line.rewrite(inside, waves=[f"(.s {COVARIANCE} ).s"]), run_time=2.0)
        self.wait(0.8)

        self.beat("expand")
        first, numerator = "noise +.v phi.l ^T.l S0.0 phi.0", "beta.1 phi.n ^T.n S0.1 new.1 new.2 ^T.2 S0.2 phi.r"
        rest = f"- {{ {numerator} / {DENOMINATOR} }}"
        copies = line.terms() | {"phi.0": line.term("phi.r"), "phi.n": line.term("phi.l"), "^T.n": line.term("^T.l")}
        result = board.line(f"var1 =.v {first} {rest}", -0.96)
        self.play(line.animate.set_opacity(DIM), run_time=0.3)
        self.play(result.assemble(copies=copies, waves=("phi.l ^T.l phi.n ^T.n", "phi.0 phi.r")), run_time=2.8)
        self.wait(0.8)

        self.beat("gather", slide=True)
        brace, recalled = board.brace(result, first, "= var0", "prior"), board.frame(variance, role="prior")
        self.play(FadeOut(line), FadeIn(brace, recalled), run_time=0.5)
        self.wait(1.3)
        gathered = board.line(f"var1 =.v var0 {rest}", -0.96)
        self.play(result.rewrite(gathered, copies=brace.terms()), FadeOut(brace, recalled), run_time=1.3)
        return result

    def read_off_the_signs(self, line: FormulaMobject) -> None:
        board = self.board

        def numerator(ending: str, run_time: float = 1.6, **routes: Unpack[Routes]) -> None:
            source = f"var1 =.v var0 - {{ beta.1 {FACTOR} {ending} / {DENOMINATOR} }}"
            self.play(line.rewrite(board.line(source, 0.22, 46), **routes), run_time=run_time)

        self.beat("transpose", slide=True)
        numerator("(.2 new.2 ^T.2 S0.2 phi.r ).2", run_time=1.0)
        self.wait(1.0)
        numerator("(.2 phi.r ^T.r S0.2 ^T.s new.2 ).2", hops={"phi.r": 0.85, "new.2": 0.44})

        self.beat("symmetric")
        second = "(.2 phi.r ^T.r S0.2 new.2 ).2"
        numerator(second, struck=["^T.s"])

        self.beat("square")
        twins = dict(zip(second.split(), FACTOR.split(), strict=True))
        numerator("^2", merges=twins, hops=dict.fromkeys(twins, 0.52))
        self.signs = [board.brace(line, f"beta.1 {FACTOR} ^2", ">= 0", over=True)]
        self.play(FadeIn(*self.signs), run_time=0.5)

        self.beat("denominator")
        form = board.brace(line, "new.3 ^T.3 S0.3 new.4", ">= 0")
        whole = board.brace(line, DENOMINATOR, ">= 1", gap=0.62)
        self.signs += [form, whole]
        self.play(FadeIn(form), run_time=0.5)
        self.wait(1.6)
        self.play(FadeIn(whole), run_time=0.5)

    def measure_the_gap(self, line: FormulaMobject) -> None:
        board, plots, variance = self.board, self.plots, self.variance
        self.beat("gap", case="" if plots.gap_is_visible else "thin", slide=True)
        self.play(FadeOut(*self.signs), run_time=0.3)
        box, sign = board.frame(line, DROP, margin=0.045), board.brace(line, DROP, ">= 0", "highlight", gap=0.12)
        self.play(FadeIn(box, sign, variance.gap))

        self.beat("probe", case=plots.gap_shape)
        start, stop = plots.sweep
        for change in plots.move_cursor(start):
            change.at_once()
        self.play(FadeIn(variance.gap_at_cursor, plots.readout), variance.gap.animate.set_opacity(0.55), run_time=0.4)
        self.play(*plots.move_cursor(stop), run_time=3.2)

        self.beat("covariance", slide=True)
        meaning = board.brace(line, FACTOR, "= cov", over=True, gap=0.19)
        self.play(FadeIn(meaning), run_time=0.6)

        untouched = plots.untouched()
        self.beat("equality", case="nowhere" if untouched is None else "")
        self.play(*plots.move_cursor(plots.narrowest() if untouched is None else untouched), run_time=1.5)
        equality = board.line("var1 = var0 <=> cov =.z 0", -2.074)
        self.play(equality.assemble(copies=line.terms("var1 var0")))
        self.wait(1.2)
        self.asides: list[Mobject] = [meaning, equality, plots.readout]

    def conclude(self, line: FormulaMobject) -> None:
        board, plots = self.board, self.plots
        self.beat("conclusion", slide=True)
        self.play(FadeOut(*self.asides, self.variance.gap_at_cursor), FadeIn(self.variance.gap), run_time=0.4)
        result = board.line(CLAIM, -2.074, 72, "centre")
        self.play(result.assemble(copies=line.terms("var1 var0") | {"<=": line.term("=.v")}), run_time=1.5)
        box, number = board.frame(result, role="text", margin=0.21), board.number(result, "3.111", gap=0.475)
        self.play(FadeIn(box, number), FadeOut(*self.goal), run_time=0.6)
        self.wait(2.0)

        self.beat("drag", case="" if plots.mean_follows else "slight")
        self.play(FadeOut(self.data.outline), FadeIn(self.data.cursor), run_time=0.4)
        for share in (0.75, 0.25, None):
            self.play(plots.drag(share), run_time=1.4)
        self.wait(1.5)
