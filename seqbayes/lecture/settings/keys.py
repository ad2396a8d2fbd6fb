"""Dotted keys such as "model.alpha": flattening tables into them, and checking them against the schema."""

import re
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from pathlib import PurePath
from typing import Any

import numpy as np
from pydantic import ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from seqbayes.errors import LectureError
from seqbayes.lecture.files import parse_toml
from seqbayes.lecture.messages import listing, show, suggestion, within
from seqbayes.lecture.settings.schema import BeatEdit, Section, Settings, Variant
from seqbayes.lecture.truth import FUNCTIONS

Layer = dict[str, Any]
"""Settings under their dotted keys. None stands for the default."""

SPREADS = ("model.alpha", "model.prior_sd", "model.prior_covariance")
RIVALS = (("model.noise_sd", "model.beta"), SPREADS, ("data.points", "data.file"))
_BY_BEAT = ("captions", "beats")
_WHERE = "data.where."
_QUOTED = re.compile(r""""([^"]*)"|'([^']*)'""")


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


def flatten(table: Mapping[str, object]) -> Layer:
    """The conditions of `data.where` stay together, as one setting."""
    layer = _leaves(table, "")
    where = {key.removeprefix(_WHERE): layer.pop(key) for key in list(layer) if key.startswith(_WHERE)}
    return layer | {"data.where": where} if where else layer


def _leaves(table: Mapping[str, object], prefix: str) -> Layer:
    layer: Layer = {}
    for name, value in table.items():
        key = prefix + (_unquoted(name) if isinstance(name, str) and not prefix else str(name))
        if key.count(".") > 8:
            raise LectureError(f"There is no setting {show(key)}.")
        layer |= _leaves(value, f"{key}.") if isinstance(value, Mapping) else {key: _plain(value)}
    return layer


def _unquoted(key: str) -> str:
    """TOML spells a part that holds a dot or a space in quotes, as in captions."update.prior"."""
    return _QUOTED.sub(r"\1\2", key)


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    return str(value) if isinstance(value, PurePath) else value


def names_in(key: str) -> list[str]:
    """The tables that a setting lies in, and then its own name. A beat's id and a column's name may hold dots."""
    section, _, name = key.partition(".")
    if key.startswith(_WHERE):
        return key.split(".", 2)
    return [section, *name.rsplit(".", section == "beats")] if name else [section]


def nest(layer: Layer, names: Callable[[str], list[str]] = names_in) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in layer.items():
        if value is not None:
            inner, (*path, name) = table, names(key)
            for part in path:
                inner = inner.setdefault(part, {})
            inner[name] = value
    return table


def checked(table: Mapping[str, object], section: type[Section] = Settings) -> Layer:
    """A table as a layer, once its keys and values are known to be good."""
    layer, known = flatten(table), fields(section)
    for key in layer:
        if key in _BY_BEAT or not _field(key, known):
            raise unknown_key(key, list(known))
    for rivals in RIVALS:
        if len(stated := [key for key in rivals if layer.get(key) is not None]) > 1:
            raise LectureError(f"{' and '.join(stated)} conflict. Give only one of them.")
    if layer.get("variant") not in (None, []):
        layer["variant"] = _checked_variants(layer["variant"])
    if isinstance(truth := layer.get("data.truth"), str) and truth not in FUNCTIONS:
        raise bad_value("data.truth", truth, known["data.truth"])
    try:
        valid = flatten(section.model_validate(nest(layer)).model_dump(exclude_unset=True))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) + "."
        key = next(key for key in layer if place.startswith(f"{key}."))
        reason = reason_for(key, first)
        if key == "data.points" and len(first["loc"]) > 2:
            reason = f"see pair {int(first['loc'][2]) + 1}"
        raise bad_value(key, layer[key], _field(key, known) or known[key], reason) from None
    return layer | valid


def _field(key: str, known: dict[str, FieldInfo]) -> FieldInfo | None:
    if "beats" in known and (edit := re.fullmatch(r"beats\..+\.(\w+)", key)):
        return BeatEdit.model_fields.get(edit[1])
    return known.get("captions" if re.match(r"captions\..", key) else key)


def _checked_variants(tables: object) -> list[dict[str, Any]]:
    if not (isinstance(tables, list) and 2 <= len(tables) <= 4 and all(isinstance(t, Mapping) for t in tables)):
        raise LectureError(f"variant must be {takes(fields()['variant'])}.")
    variants = []
    for number, table in enumerate(tables, 1):
        with within(f"variant {number}"):
            variants.append(nest(checked(table, Variant)))
    return variants


def unknown_key(key: str, known: list[str]) -> LectureError:
    if key == "captions":
        return LectureError('captions is a table of beat ids, as in captions.update.prior = "Before any data".')
    if key.partition(".")[0] == "beats" and "beats" in known:
        return LectureError(
            f"{key}: A beat takes {listing(BeatEdit.model_fields)} in a table, as in "
            '"update.prior" = { skip = true } under [beats].'
        )
    if key.startswith("variant."):
        return LectureError("variant is a list of tables. Write [[variant]], with double brackets, above each.")
    if inside := [name for name in known if name.startswith(f"{key}.")]:
        return LectureError(f"{key} is a table of settings: {listing(inside)}.")
    section, _, name = key.rpartition(".")
    siblings = [other for other in known if other.rpartition(".")[0] == section]
    # The same word means another thing in another table: model.order would be a degree, and data.order is not.
    pool = [*siblings, *(other for other in known if "." not in other)] if section and siblings else known
    offers = [other for other in pool if _is_slip(name, other.rpartition(".")[2])]
    advice = f"Did you mean {' or '.join(offers)}?" if offers else f"Choose from: {listing(siblings or known)}."
    return LectureError(f"There is no setting {show(key)}. {advice}")


def _is_slip(typed: str, name: str) -> bool:
    """Whether each word is the setting's own but for a slip of the fingers. noise_var is no slip for noise_sd."""
    words, meant = re.split("[-_ ]", typed[:100].lower()), name.split("_")
    return "".join(words) == "".join(meant) or (
        len(words) == len(meant)
        and all(
            sorted(word) == sorted(right) or (word[:1] == right[0] and get_close_matches(word, [right], 1, 0.8))
            for word, right in zip(words, meant, strict=True)
        )
    )


def reason_for(key: str, error: ErrorDetails) -> str:
    """What a check of ours has said. A fault in a text's LaTeX is raised, since the text is of the right kind."""
    reason = error.get("ctx", {}).get("error", "")
    if isinstance(reason, LectureError):
        raise LectureError(f"{key}: {reason}.") from None
    return str(reason)


def bad_value(key: str, value: object, field: FieldInfo, reason: str = "") -> LectureError:
    offer = suggestion(value, re.findall(r'"(\w+)"', takes(field))) if isinstance(value, str) else ""
    return LectureError(f"{key} must be {takes(field)}, not {show(value)}{reason and f' ({reason})'}.{offer}")


def parse_setting(text: str) -> tuple[str, object]:
    """KEY=VALUE as typed after --set. The value is TOML or bare text, and stays text for a setting that takes text."""
    key, equals, typed = (part.strip() for part in text.partition("="))
    key = _unquoted(key)
    if not (key and equals):
        raise LectureError(f"--set takes KEY=VALUE, as in model.alpha=2, not {show(text)}.")
    try:
        (value,) = parse_toml(f"value = {typed}").values()
    except ValueError, RecursionError:
        return key, typed
    if isinstance(value, str):
        return key, value if typed.endswith(typed[0]) else typed  # else TOML took the rest for a comment
    if re.fullmatch(r"captions\..*|beats\..*\.(notes|say|audio)", key):
        return key, value if value is False or isinstance(value, dict) else typed
    if key in ("data.x", "data.t", "data.sheet"):
        return key, typed  # a name such as 2024 is tried as a name before it is tried as a number
    field = fields().get(key)
    return key, typed if field and takes(field).startswith(("text", "a path")) else value
