"""Every mathematical symbol, in the notation that the lecture chose."""

from typing import NamedTuple

from seqbayes.lecture.settings.schema import Notation
from seqbayes.wording.phrase import Phrase

_SUBSCRIPT = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Symbol(NamedTuple):
    """`base` and `sub` are Typst math, kept apart so that a superscript can stand over the subscript."""

    base: str
    plain: str
    role: str = "text"
    sub: str = ""

    @property
    def phrase(self) -> Phrase:
        return Phrase.math(f"{self.base}_({self.sub})" if self.sub else self.base, self.plain)

    def indexed(self, index: int) -> Phrase:
        return Phrase.math(f"{self.base}_({index})", self.plain + str(index).translate(_SUBSCRIPT))


def symbols(notation: Notation, n: int | None = None) -> dict[str, Symbol]:
    """By the names that formulas and wording use. A name ending in 0 is before the new observation; in 1, after.

    The observations before it are N, or with `n` that many.
    """
    old, new = ("N", "N+1") if n is None else (str(n), str(n + 1))

    def indexed(base: str, plain: str, role: str, sub: str) -> Symbol:
        written = sub.translate(_SUBSCRIPT) if sub.isdigit() else f"_{sub}" if sub == "N" else f"_{{{sub}}}"
        return Symbol(base, plain + written, role, sub)

    t = notation.target
    y = "y" if t == "t" else "f"  # the noise-free function needs a letter of its own
    weight = Symbol(notation.weights, {"w": "w", "theta": "θ", "beta": "β"}[notation.weights])
    w = "bold(upright(w))" if notation.weights == "w" else f"bold({weight.base})"
    beta, root, noise = (
        (("beta", "β"), ("sqrt(beta)", "√β"), ("frac(1, beta)", "1/β"))
        if notation.noise_as_precision
        else (("sigma^(-2)", "σ⁻²"), ("sigma^(-1)", "σ⁻¹"), ("sigma^2", "σ²"))
    )
    s, phi, m = "bold(upright(S))", "bold(phi.alt)", "bold(upright(m))"
    turned, a, b = "sans(upright(T))", "bold(upright(a))", "bold(upright(b))"
    penalty = {
        (True, True): ("alpha slash beta", "α/β"),
        (True, False): ("alpha sigma^2", "ασ²"),
        (False, True): ("1 slash (beta tau^2)", "1/(βτ²)"),
        (False, False): ("sigma^2 slash tau^2", "σ²/τ²"),
    }[notation.prior == "alpha", notation.noise_as_precision]
    before, after = (indexed("", "", "", sub).plain for sub in (old, new))
    at_new = Symbol(f"{phi}(x_({new}))", f"φ(x{after})", "likelihood")
    return {
        "x": Symbol("x", "x"),
        "t": Symbol(t, t),
        "y": Symbol(y, y),
        "N": Symbol("N", "N"),
        "M": Symbol("M", "M"),
        "weight": weight,
        "w": Symbol(w, weight.plain),
        "alpha": Symbol("alpha", "α") if notation.prior == "alpha" else Symbol("tau^(-2)", "τ⁻²"),
        "tau": Symbol("tau", "τ"),
        "tau2": Symbol("tau^2", "τ²"),
        "sigma": Symbol("sigma", "σ"),
        "beta": Symbol(*beta, "likelihood"),
        "root": Symbol(*root, "likelihood"),
        "noise": Symbol(*noise, "likelihood"),
        "floor": Symbol("1 slash beta" if notation.noise_as_precision else noise[0], noise[1], "likelihood"),
        "phi": Symbol(f"{phi}(x)", "φ(x)"),
        "new": indexed(phi, "φ", "likelihood", new) if n is None else at_new,
        "phi_at_new": at_new,
        "x_new": indexed("x", "x", "likelihood", new),
        "t_new": indexed(t, t, "likelihood", new),
        "S0": indexed(s, "S", "prior", old),
        "S1": indexed(s, "S", "posterior", new),
        "m0": indexed(m, "m", "prior", old),
        "m1": indexed(m, "m", "posterior", new),
        "surprise": Symbol("e", "e", "likelihood"),
        "u": Symbol("bold(upright(u))", "u"),
        "I": Symbol("bold(upright(I))", "I"),
        "const": Symbol('"const"', "const", "muted"),
        "mu0": Symbol(f"mu_({old}) (x)", f"μ{before}(x)", "prior"),
        "exp": Symbol("exp", "exp"),
        "half": Symbol("-inline(frac(1, 2))", "−½"),
        "cov": Symbol(f'op("cov")[{y}(x)\\, {y}(x_({new}))]', f"cov[{y}(x), {y}(x{after})]"),
        "var_new": Symbol(f'op("var")[{y}(x_({new}))]', f"var[{y}(x{after})]", "prior"),
        "mu1": Symbol(f"mu_({new}) (x)", f"μ{after}(x)", "posterior"),
        "mu_new": Symbol(f"mu_({old}) (x_({new}))", f"μ{before}(x{after})", "prior"),
        "repeats": Symbol("k", "k"),
        "var_y": Symbol(f'op("var")[{y}(x)]', f"var[{y}(x)]", "prior"),
        "data": Symbol(t, f"{t}_{{1:N}}", sub="1:N"),
        "sd0": Symbol(f"sigma_({old}) (x)", f"σ{before}(x)", "prior"),
        "var0": Symbol(f"sigma^2_({old}) (x)", f"σ²{before}(x)", "prior"),
        "var1": Symbol(f"sigma^2_({new}) (x)", f"σ²{after}(x)", "posterior"),
        "A": Symbol("bold(upright(A))", "A", "prior"),
        "v": Symbol("bold(upright(v))", "v", "likelihood"),
        "function": Symbol(f"{y}(x)", f"{y}(x)"),
        "function_new": Symbol(f"{y}(x_({new}))", f"{y}(x{after})"),
        "sum_rule": Symbol(
            f'op("cov")[{a}^{turned} {w}\\, {b}^{turned} {w}] = {a}^{turned} {s} {b}',
            f"cov[aᵀ{weight.plain}, bᵀ{weight.plain}] = aᵀSb",
        ),
        "bracket": Symbol(f"{phi}(x)^{turned} {s}_({old}) {phi}_({new})", f"φ(x)ᵀS{before}φ{after}"),
        "t_12": Symbol(t, f"{t}₁:₂", sub="1:2"),
        "cost": Symbol(f"bold(upright(u))^{turned} {s}_({old})^(-1) bold(upright(u))", f"uᵀS{before}⁻¹u"),
        "dot_product": Symbol(f"{w}^{turned} {phi}(x)", f"{weight.plain}ᵀφ(x)"),
        "w0": Symbol(weight.base, f"{weight.plain}₀", sub="0"),
        "w1": Symbol(weight.base, f"{weight.plain}₁", sub="1"),
        "prior": Symbol(f"p({w} | {t}_(1:N))", "prior", "prior"),
        "likelihood": Symbol(f"p({t}_(N+1) | {w})", "likelihood", "likelihood"),
        "posterior": Symbol(f"p({w} | {t}_(1:N+1))", "posterior", "posterior"),
        "predictive": Symbol(f"p({t} | x\\, {t}_(1:N))", "predictive"),
        "noise_model": Symbol(f"p({t} | x\\, {w})", "noise model", "likelihood"),
        "integral": Symbol("integral", "∫"),
        "dw": Symbol(f"dif {w}", f"d{weight.plain}"),
        "sum": Symbol("inline(sum_n)", "∑_n"),
        "ln": Symbol("ln", "ln"),
        "t_n": Symbol(t, f"{t}_n", sub="n"),
        "phi_n": Symbol(f"{phi}(x_n)", "φ(x_n)"),
        "kernel": Symbol("k(x\\, x_n)", "k(x, x_n)", "posterior"),
        "S_all": indexed(s, "S", "posterior", "N"),
        "mu_all": Symbol("mu_N (x)", "μ_N(x)", "posterior"),
        "newest": Symbol(f"k_({new}) (x\\, x_({new}))", f"k{after}(x, x{after})", "likelihood"),
        "start": Symbol("mu_0 (x)", "μ₀(x)", "prior"),
        "start_n": Symbol("mu_0 (x_n)", "μ₀(x_n)", "prior"),
        "var_at_new": Symbol(f"sigma^2_({old}) (x_({new}))", f"σ²{before}(x{after})", "prior"),
        "log_evidence": Symbol(f"ln p({t}_(1:N))", f"ln p({t}_{{1:N}})"),
        "bet": Symbol(f"p({t}_n | {t}_(1:n-1))", f"p({t}_n | {t}_{{1:n−1}})", "highlight"),
        "var_unknown": Symbol(f'op("var")[{t}]', f"var[{t}]"),
        "worth": Symbol("nu_0", "ν₀"),
        "z": Symbol("z", "z_n", "likelihood", "n"),
        "lambda": Symbol("lambda", "λ"),
        "penalty": Symbol(*penalty),
        "normal": Symbol("cal(N)", "N"),
    }
