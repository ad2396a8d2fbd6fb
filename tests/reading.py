"""Reads the formulas on screen back, and evaluates them with plain numpy."""

import re

import numpy as np
from scipy import stats


def statements(beat):
    return {v.source for move in beat.moves for v in move.after if getattr(v, "source", "")}


def plain(source):
    """Without labels, roles and line breaks."""
    return " ".join(re.match(r"\[.*]|[^.]*", word)[0] for word in source.split() if word != "//")


def matrix(word):
    return np.array([row.split(",") for row in word.strip("[];").split(";")], float)


class Reader:
    """Recursive descent over a formula's words. Neighbours multiply as matrices, so a wrong shape is an error."""

    def __init__(self, text, at, w):
        self.words, self.at, self.values = [*text.split(), "end"], at, at(w)

    def take(self, *options):
        return self.words.pop(0) if self.words[0] in options else None

    def sum(self, until):
        total = self.product()
        while sign := self.take("+", "-"):
            term = self.product()
            assert term.shape == total.shape
            total = total + term if sign == "+" else total - term
        assert self.take(until)
        return total

    def product(self):
        value = self.factor()
        while self.words[0] not in ("+", "-", ")", "}", "/", "|", ",", "end"):
            self.take("*")
            other = self.factor()
            value = value * other if 1 in (value.size, other.size) else value @ other
        return value

    def factor(self):
        value = np.atleast_2d(self.atom())
        while power := self.take("^T", "^-1", "^2"):
            value = {"^T": np.transpose, "^-1": np.linalg.inv, "^2": lambda v: v @ v}[power](value)
        return value

    def atom(self):
        if self.take("("):
            return self.sum(")")
        if self.take("{"):
            return self.sum("/") / self.sum("}").item()
        if self.take("exp"):
            return np.exp(self.factor())
        if self.take("ln"):  # of a row, it is summed
            return np.log(self.factor()).sum()
        if self.take("normal"):
            assert self.take("(")
            return stats.norm.pdf(self.sum("|"), self.sum(","), np.sqrt(self.sum(")")))
        if self.take("integral"):
            stop = self.words.index("dw")
            integrand, self.words = " ".join(self.words[:stop]), self.words[stop + 1 :]
            grid = np.linspace(-14, 14, 281)  # the models for an integral have one weight
            return np.trapezoid([value(integrand, self.at, np.array([[w]])).item() for w in grid], grid)
        word = self.words.pop(0)
        return matrix(word) if word[0] == "[" else self.values[word]


def value(text, at, w):
    return Reader(text, at, w).sum("end")
