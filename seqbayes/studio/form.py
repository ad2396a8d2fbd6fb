"""The form: a field for each setting of the schema, what the fields hold, and what typing in one changes."""

import pickle
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from seqbayes.errors import LectureError
from seqbayes.lecture.data.datafile import column_heads
from seqbayes.lecture.messages import listing
from seqbayes.lecture.problem import Problem
from seqbayes.lecture.settings import kinds
from seqbayes.lecture.settings.draft import Draft
from seqbayes.lecture.settings.entries import SceneEntry
from seqbayes.lecture.settings.keys import Layer, checked, fields, parse_setting, takes
from seqbayes.lecture.settings.layers import FILE_OPTIONS, OF_AXES, OF_WEIGHTS, anchored, states
from seqbayes.lecture.settings.schema import BeatEdit, DataSettings, Section, Settings
from seqbayes.lecture.settings.writing import inline
from seqbayes.studio.folder import check_inside

_LONGEST_LIST = 200
_OFFERS = {"theme": kinds.THEMES, "language": kinds.LANGUAGES}
_BY_BEAT = ("captions.", "beats.")
_IN_THE_DATAS_UNITS = (
    *(f"model.{name}" for name in ("noise_sd", "beta", "width", "standardize", "prior_units")),
    *(f"view.{name}" for name in ("x_label", "t_label", "x_unit", "t_unit")),
    *OF_WEIGHTS,
    *OF_AXES,
    "data.x_range",
)


@cache
def _fields() -> dict[str, FieldInfo]:
    """In the keys of a beat's fields, * stands for its id. The lists of scenes and of variants are left to the file."""
    known = fields()
    general = {key: field for key, field in known.items() if key not in ("captions", "beats", "variant")}
    return general | {"captions.*": known["captions"]} | fields(BeatEdit, "beats.*.")


def description() -> dict[str, object]:
    sections = {name: f.default.__doc__ for name, f in Settings.model_fields.items() if isinstance(f.default, Section)}
    return {"sections": sections, "fields": [_described(key, field) for key, field in _fields().items()]}


def _described(key: str, field: FieldInfo) -> dict[str, object]:
    options = get_args(field.annotation) if get_origin(field.annotation) is Literal else _OFFERS.get(key, ())
    kind = "choice" if options else _kind(key)
    example = None if key.startswith(_BY_BEAT) else (field.examples or [None])[0]
    return {
        "key": key,
        "kind": kind,
        "about": str(field.description).replace("`", ""),
        "of_file": key in FILE_OPTIONS,
        "options": ["true", "false"] if kind == "switch" else list(options),
        "default": "" if key.startswith(_BY_BEAT) or field.default == () else _shown(key, field.default),
        "example": _shown(key, example),
    }


def _kind(key: str) -> str:
    words = takes(_fields()[key])
    if key.startswith("captions.") or words.startswith("text"):
        return "words"
    starts = {"true or false": "switch", "a colour": "colour", "a path": "path", "a name": "path"}
    return next((kind for start, kind in starts.items() if words.startswith(start)), "value")


def _shown(key: str, value: Any) -> str:
    if value is None or (value is False and _kind(key) == "words"):
        return ""
    return value if isinstance(value, str) else inline(value).as_string()


def _general(key: str) -> str:
    return re.sub(r"^(captions\.).+|^(beats\.).+(\.\w+)$", r"\1\2*\3", key)


def values(draft: Draft, number: int | None) -> dict[str, object]:
    """What is stated for a scene, and whether by its own table. A list that is too long for a field is locked."""
    found: dict[str, object] = {}
    for key, value in draft.in_force(number).items():
        if _general(key) in _fields():
            locked = isinstance(value, list) and len(value) > _LONGEST_LIST
            text = f"{len(value):,} of them, in the file" if locked else _shown(_general(key), value)
            found[key] = {"text": text, "local": key in draft.scene(number), "locked": locked}
    return found


def in_use(problem: Problem) -> dict[str, object]:
    """What the settings that are not stated come to."""
    model = problem.model
    numbers = {"model.alpha": problem.alpha, "model.noise_sd": model.noise_variance**0.5, "data.n": problem.n}
    found = {key: f"{value:.6g}" if key == "data.n" else f"{value:.3g}" for key, value in numbers.items() if value}
    found.setdefault("model.alpha", "none")
    names = {"data.x": problem.x_header, "data.t": problem.t_header, "model.size": str(model.basis.size)}
    return (
        found
        | {key: name for key, name in names.items() if name}
        | {f"colors.{k}": c for k, c in problem.colors.items()}
    )


def columns(stated: Layer, folder: Path) -> list[tuple[str, str]]:
    """What picks each column of the data file, and its name and first value. None if the file cannot be read."""
    if not states(stated, "data.file"):
        return []
    reading = {
        key: value for key, value in stated.items() if key in {"data.file", *FILE_OPTIONS} - {"data.x", "data.t"}
    }
    data = DataSettings(**{key.removeprefix("data."): value for key, value in anchored(reading, folder).items()})
    with suppress(LectureError, OSError):
        found = _columns(pickle.dumps(data), Path(str(data.file)).stat().st_mtime_ns)
        names = Counter(name for name, _ in found.values())
        return [
            (name if name and names[name] == 1 else str(number), f"{name or f'column {number}'}: {first[:12]}, …")
            for number, (name, first) in found.items()
        ]
    return []


@lru_cache(4)
def _columns(settings: bytes, modified: int) -> dict[int, tuple[str, str]]:
    return column_heads(pickle.loads(settings))


def typed_into(
    draft: Draft, key: str, text: str | None, scene: SceneEntry, all: Sequence[SceneEntry], folder: Path
) -> Draft:
    """As after --set, but words are taken as they are. No text at all restores the default."""
    if _general(key) not in _fields():
        raise LectureError(f"The studio has no field {key}.")
    as_it_is = text is None or _kind(_general(key)) in ("words", "path")
    changes = checked({key: text if as_it_is else parse_setting(f"{key}={text}")[1]})
    check_inside(folder, changes)
    if key == "data.file":
        to_another_file = text is not None and states(draft.in_force(scene.number), key)
        changes |= dict.fromkeys(("data.points", *FILE_OPTIONS, *(() if to_another_file else _IN_THE_DATAS_UNITS)))
    if key in ("data.file", "data.t") and draft.in_force(scene.number).get(key) not in (None, changes[key]):
        changes |= dict.fromkeys(("model.noise_sd", "model.beta", "data.noise_sd"))  # that was another quantity's
    if key.startswith(_BY_BEAT) and text is not None and _has_twin(scene, all) and scene.number:
        return draft.in_scene(changes, scene.number)  # at the top level it would be the other scene's as well
    return draft.changed(changes, scene.number)


def _has_twin(scene: SceneEntry, all: Sequence[SceneEntry]) -> bool:
    return sum(other.source == scene.source for other in all) > 1


def side_effects(before: Draft, after: Draft, key: str) -> str:
    """The other settings that a change has taken with it, or that another data file is left with."""
    pairs = list(zip((before.top, *before.scenes), (after.top, *after.scenes), strict=True))
    gone = [other for old, new in pairs for other in old if other not in new and other != key]
    left = [other for old, new in pairs if old != new for other in new if other in _IN_THE_DATAS_UNITS]
    said = [f"Back to the default: {listing(dict.fromkeys(gone))}. Undo, under Prepare, restores it."] * bool(gone)
    return " ".join(said + [f"Kept from the file before: {listing(left)}."] * bool(left and key == "data.file"))


def blamed(message: str, latest: str, stated: Layer) -> str:
    """The field that a message belongs to: the one that it opens with, or else the `latest` to be changed."""
    opening = re.match(r"[\w.*-]+", message.replace('"', ""))
    if opening and _general(key := opening[0].rstrip(".")) in _fields() and not (latest and latest in message):
        return key
    column = re.search(r': column (\d+)(?: "(.*?)")?: ', message)
    return next((key for key in ("data.x", "data.t") if column and str(stated.get(key)) in column.groups()), latest)


def for_a_field(message: str) -> str:
    """Without what it says of other ways to write a caption in a file."""
    return message.replace("false or text", "text").replace(", under a beat's id", "")
