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


def symbols(notation: Notation) -> dict[str, Symbol]:
    """By the names that formulas and wording use. A name ending in 0 is before the new observation; in 1, after."""
    t = notation.target
    y = "y" if t == "t" else "f"  # the noise-free function needs a letter of its own
    weight = Symbol("w", "w") if notation.weights == "w" else Symbol("theta", "θ")
    w = f"bold(upright({weight.base}))" if notation.weights == "w" else "bold(theta)"
    beta, root, noise = (
        (("beta", "β"), ("sqrt(beta)", "√β"), ("frac(1, beta)", "1/β"))
        if notation.noise == "beta"
        else (("sigma^(-2)", "σ⁻²"), ("sigma^(-1)", "σ⁻¹"), ("sigma^2", "σ²"))
    )
    s, phi, m = "bold(upright(S))", "bold(phi.alt)", "bold(upright(m))"
    return {
        "x": Symbol("x", "x"),
        "t": Symbol(t, t),
        "y": Symbol(y, y),
        "N": Symbol("N", "N"),
        "M": Symbol("M", "M"),
        "weight": weight,
        "w": Symbol(w, weight.plain),
        "alpha": Symbol("alpha", "α"),
        "sigma": Symbol("sigma", "σ"),
        "beta": Symbol(*beta, "likelihood"),
        "root": Symbol(*root, "likelihood"),
        "noise": Symbol(*noise, "likelihood"),
        "floor": Symbol("1 slash beta" if notation.noise == "beta" else noise[0], noise[1], "likelihood"),
        "phi": Symbol(f"{phi}(x)", "φ(x)"),
        "new": Symbol(phi, "φ_{N+1}", "likelihood", "N+1"),
        "phi_at_new": Symbol(f"{phi}(x_(N+1))", "φ(x_{N+1})", "likelihood"),
        "t_new": Symbol(t, f"{t}_{{N+1}}", "likelihood", "N+1"),
        "S0": Symbol(s, "S_N", "prior", "N"),
        "S1": Symbol(s, "S_{N+1}", "posterior", "N+1"),
        "m0": Symbol(m, "m_N", "prior", "N"),
        "m1": Symbol(m, "m_{N+1}", "posterior", "N+1"),
        "exp": Symbol("exp", "exp"),
        "half": Symbol("-inline(frac(1, 2))", "−½"),
        "cov": Symbol(f'op("cov")[{y}(x)\\, {y}(x_(N+1))]', f"cov[{y}(x), {y}(x_{{N+1}})]"),
        "data": Symbol("cal(D)", "D_N", sub="N"),
        "sd0": Symbol("sigma_N (x)", "σ_N(x)", "prior"),
        "var0": Symbol("sigma^2_N (x)", "σ²_N(x)", "prior"),
        "var1": Symbol("sigma^2_(N+1) (x)", "σ²_{N+1}(x)", "posterior"),
        "A": Symbol("bold(upright(A))", "A", "prior"),
        "v": Symbol("bold(upright(v))", "v", "likelihood"),
        "function": Symbol(f"{y}(x)", f"{y}(x)"),
        "dot_product": Symbol(f"{w}^sans(upright(T)) {phi}(x)", f"{weight.plain}ᵀφ(x)"),
        "w0": Symbol(weight.base, f"{weight.plain}₀", sub="0"),
        "w1": Symbol(weight.base, f"{weight.plain}₁", sub="1"),
        "prior": Symbol(f"p({w} | cal(D)_N)", "prior", "prior"),
        "likelihood": Symbol(f"p({t}_(N+1) | {w})", "likelihood", "likelihood"),
        "posterior": Symbol(f"p({w} | cal(D)_(N+1))", "posterior", "posterior"),
        "predictive": Symbol(f"p({t} | x\\, cal(D)_N)", "predictive"),
        "noise_model": Symbol(f"p({t} | x\\, {w})", "noise model", "likelihood"),
        "integral": Symbol("integral", "∫"),
        "dw": Symbol(f"dif {w}", "dw"),
        "normal": Symbol("cal(N)", "N"),
    }
