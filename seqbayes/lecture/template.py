"""The commented lecture file that `seqbayes init` writes: a preset's values among every other setting."""

import json
import re
import textwrap
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from seqbayes.errors import LectureError
from seqbayes.lecture.document import PRESETS, presets
from seqbayes.lecture.files import read_toml
from seqbayes.lecture.keys import flatten, takes
from seqbayes.lecture.messages import unknown
from seqbayes.lecture.schema import VERSION, Section, Settings

_INTRODUCTION = """\
# Every setting is optional. To change one that is commented out, remove its "# " and edit it.
# Play it with `seqbayes render`, or try a change first: `seqbayes render --set model.alpha=10 -q l`.
"""


def write_template(preset: str, path: Path) -> None:
    """Write a lecture file that plays as the preset does. An existing file is never overwritten."""
    descriptions = presets()
    if preset not in descriptions:
        raise unknown("preset", preset, descriptions)
    lines = [f"# {descriptions[preset]}", _INTRODUCTION, f"version = {VERSION}  # of this file's format"]
    text = "\n".join([*lines, *_body(read_toml(PRESETS / f"{preset}.toml")), ""])
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        if path.exists() and isinstance(error, FileExistsError | IsADirectoryError):
            raise LectureError(f"{path} already exists and is left as it is. Choose another name with -o.") from None
        raise LectureError(f"Cannot write {path}: {error.strerror}.") from None


def _body(preset: Mapping[str, Any]) -> Iterator[str]:
    fields = Settings.model_fields
    yield from _settings(Settings, preset)
    for name, field in fields.items():
        if isinstance(field.default, Section):
            yield f"\n\n[{name}]  # {field.default.__doc__}"
            yield from _settings(type(field.default), preset.get(name, {}))

    yield f"\n\n[captions]  # {fields['captions'].description}."
    captions = flatten(preset.get("captions", {}))
    yield from _pairs(captions) if captions else _commented(_pairs(_example(Settings, "captions")))

    yield f"\n\n# {fields['variant'].description}: {takes(fields['variant'])}."
    variants = _tables("variant", preset.get("variant") or _example(Settings, "variant"))
    yield from variants if preset.get("variant") else _commented(variants)

    yield "\n\n# The scenes, in playing order. Each can override any setting above, as in view = { curves = 20 }."
    yield from _tables("scene", preset.get("scene", []))


def _settings(section: type[Section], stated: Mapping[str, Any]) -> Iterator[str]:
    for name, field in section.model_fields.items():
        if not isinstance(field.default, Section) and name not in ("captions", "variant"):
            yield ""
            yield textwrap.fill(
                f"{field.description}: {takes(field)}.", 110, initial_indent="## ", subsequent_indent="## "
            )
            line = _pairs({name: stated.get(name, _example(section, name))})
            yield from line if name in stated else _commented(line)


def _example(section: type[Section], name: str) -> Any:
    return (section.model_fields[name].examples or [None])[0]


def _commented(lines: Iterator[str]) -> Iterator[str]:
    return (line and f"# {line}" for line in lines)


def _tables(name: str, tables: list[dict[str, Any]]) -> Iterator[str]:
    for table in tables:
        yield from ("", f"[[{name}]]", *_pairs(table))


def _pairs(table: Mapping[str, Any]) -> Iterator[str]:
    for key, value in table.items():
        text = _toml(value)
        if isinstance(value, list) and len(text) > 100:
            text = "[\n" + "".join(f"    {_toml(item)},\n" for item in value) + "]"
        yield f"{key if re.fullmatch(r'[A-Za-z0-9_-]+', key) else _toml(key)} = {text}"


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(_pairs(value))} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False)
