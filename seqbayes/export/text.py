"""The lecturer's words, made fit for formats that cannot hold every character."""

import re

_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())
