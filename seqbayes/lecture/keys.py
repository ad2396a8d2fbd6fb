"""Dotted keys such as "model.alpha": flattening tables into them, and checking them against the schema."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

import numpy as np
from pydantic import ValidationError
from pydantic.fields import FieldInfo

from seqbayes.errors import LectureError
from seqbayes.lecture.messages import listing, nearest, show, suggestion, within
from seqbayes.lecture.schema import Section, Settings, Variant
from seqbayes.lecture.truth import FUNCTIONS

Layer = dict[str, Any]
"""Settings under their dotted keys. None stands for the default."""

RIVALS = (("model.noise_sd", "model.beta"), ("model.alpha", "model.prior_covariance"), ("data.points", "data.file"))


def fields(section: type[Section] = Settings, prefix: str = "") -> dict[str, FieldInfo]:
    """Every setting, under its dotted key."""
    found: dict[str, FieldInfo] = {}
    for name, field in section.model_fields.items():
        nested = isinstance(field.default, Section)
        found |= fields(type(field.default), f"{prefix}{name}.") if nested else {prefix + name: field}
    return found


def takes(field: FieldInfo) -> str:
    """What a setting's value must be, in words."""
    assert isinstance(field.json_schema_extra, dict)
    return str(field.json_schema_extra["takes"])


def flatten(table: Mapping[str, object], prefix: str = "") -> Layer:
    layer: Layer = {}
    for name, value in table.items():
        key = f"{prefix}{name}"
        if key.count(".") > 8:
            raise LectureError(f"There is no setting {show(key)}.")
        layer |= flatten(value, f"{key}.") if isinstance(value, Mapping) else {key: _plain(value)}
    return layer


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    return str(value) if isinstance(value, PurePath) else value


def nest(layer: Layer) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in layer.items():
        section, dot, name = key.partition(".")
        if value is not None:
            (table.setdefault(section, {}) if dot else table)[name or section] = value
    return table


def checked(table: Mapping[str, object], section: type[Section] = Settings) -> Layer:
    """A table as a layer, once its keys and values are known to be good."""
    layer, known = flatten(table), fields(section)
    for key in layer:
        if key == "captions" or _field_key(key) not in known:
            raise _unknown_key(key, list(known))
    for one, other in RIVALS:
        if layer.get(one) is not None and layer.get(other) is not None:
            raise LectureError(f"{one} and {other} conflict. Give only one of them.")
    if layer.get("variant") not in (None, []):
        layer["variant"] = _checked_variants(layer["variant"])
    if isinstance(truth := layer.get("data.truth"), str) and truth not in FUNCTIONS:
        raise _bad_value("data.truth", truth, known["data.truth"])
    try:
        valid = flatten(section.model_validate(nest(layer)).model_dump(exclude_unset=True))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) + "."
        key = next(key for key in layer if place.startswith(f"{key}."))
        reason = str(first.get("ctx", {}).get("error", ""))
        if key == "data.points" and len(first["loc"]) > 2:
            reason = f"see pair {int(first['loc'][2]) + 1}"
        raise _bad_value(key, layer[key], known[_field_key(key)], reason) from None
    return layer | valid


def _field_key(key: str) -> str:
    return "captions" if re.match(r"captions\..", key) else key


def _checked_variants(tables: object) -> list[dict[str, Any]]:
    if not (isinstance(tables, list) and 2 <= len(tables) <= 4 and all(isinstance(t, Mapping) for t in tables)):
        raise LectureError(f"variant must be {takes(fields()['variant'])}.")
    variants = []
    for number, table in enumerate(tables, 1):
        with within(f"variant {number}"):
            variants.append(nest(checked(table, Variant)))
    return variants


def _unknown_key(key: str, known: list[str]) -> LectureError:
    if key == "captions":
        return LectureError('captions is a table of beat ids, as in captions.update.prior = "Before any data".')
    if key.startswith("variant."):
        return LectureError("variant is a list of tables. Write [[variant]], with double brackets, above each.")
    if inside := [name for name in known if name.startswith(f"{key}.")]:
        return LectureError(f"{key} is a table of settings: {listing(inside)}.")
    section, _, name = key.rpartition(".")
    misplaced = [other for other in known if other.rpartition(".")[2] == name]
    siblings = {other.rpartition(".")[2]: other for other in known if other.rpartition(".")[0] == section}
    by_name = {other.rpartition(".")[2]: other for other in reversed(known)}
    match = (
        siblings.get(nearest(name, siblings) or "") or nearest(key, known) or by_name.get(nearest(name, by_name) or "")
    )
    offers = " or ".join(misplaced) or match
    advice = f" Did you mean {offers}?" if offers else f" Choose from: {listing(siblings.values() or known)}."
    return LectureError(f"There is no setting {show(key)}.{advice}")


def _bad_value(key: str, value: object, field: FieldInfo, reason: str = "") -> LectureError:
    offer = suggestion(value, re.findall(r'"(\w+)"', takes(field))) if isinstance(value, str) else ""
    return LectureError(f"{key} must be {takes(field)}, not {show(value)}{reason and f' ({reason})'}.{offer}")


def parse_setting(text: str) -> tuple[str, object]:
    """KEY=VALUE as typed after --set. The value is TOML or bare text, and stays text for a setting that takes text."""
    key, equals, typed = (part.strip() for part in text.partition("="))
    if not (key and equals):
        raise LectureError(f"--set takes KEY=VALUE, as in model.alpha=2, not {show(text)}.")
    try:
        (value,) = tomllib.loads(f"value = {typed}").values()
    except (ValueError, RecursionError):
        return key, typed
    if isinstance(value, str):
        return key, value if typed.endswith(typed[0]) else typed  # else TOML took the rest for a comment
    if key.startswith("captions."):
        return key, value if value is False or isinstance(value, dict) else typed
    if key in ("data.x", "data.t", "data.sheet"):
        return key, typed  # a name such as 2024 is tried as a name before it is tried as a number
    field = fields().get(key)
    return key, typed if field and takes(field).startswith(("text", "a path")) else value
