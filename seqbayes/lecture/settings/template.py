"""The commented lecture file that `seqbayes init` writes: a lecture's values among every other setting."""

import textwrap
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from seqbayes.lecture.files import read_toml, write_new
from seqbayes.lecture.messages import unknown
from seqbayes.lecture.settings.document import PRESETS, presets
from seqbayes.lecture.settings.draft import Draft, relative_to
from seqbayes.lecture.settings.entries import Slide
from seqbayes.lecture.settings.keys import checked, flatten, nest, takes
from seqbayes.lecture.settings.schema import VERSION, BeatEdit, Section, Settings
from seqbayes.lecture.settings.writing import pairs

_INTRODUCTION = """\
# Every setting is optional. To change one that is commented out, remove its "# " and edit it.
# Play it with `seqbayes render`, or try a change first: `seqbayes render --set model.alpha=10 -q l`.
"""
_OWN_DATA = {"truth", "points"}
_REPLACING = """\
## To use a file of your own, pass it with --data. To name it here instead, first delete all that [data] and the
## scenes' own data state: it describes the example."""
_STARTER = {
    "seed": 613,
    "scene": [{"name": name} for name in ("title", "question", "update", "predictive", "proof", "recap")],
}


def write_template(preset: str | None, path: Path, changes: Mapping[str, object] | None = None) -> None:
    """Write a lecture file that plays as the preset does with these changes; without one, a starter lecture.

    An existing file is never overwritten.
    """
    descriptions = presets()
    if preset is not None and preset not in descriptions:
        raise unknown("preset", preset, descriptions)
    draft = Draft.of(read_toml(PRESETS / f"{preset}.toml") if preset else _STARTER, of_preset=True)
    table = draft.everywhere(relative_to(path.parent, checked(changes or {}))).table
    heading = descriptions[preset] if preset else "A lecture on one set of observations"
    lines = [f"# {heading}", _INTRODUCTION, f"version = {VERSION}  # of this file's format"]
    write_new(path, "\n".join([*lines, *_body(table), ""]))


def _body(preset: Mapping[str, Any]) -> Iterator[str]:
    fields = Settings.model_fields
    yield from _settings(Settings, preset)
    for name, field in fields.items():
        if isinstance(field.default, Section):
            yield f"\n\n[{name}]  # {field.default.__doc__}"
            if name == "data" and any(_OWN_DATA & part.get(name, {}).keys() for part in (preset, *preset["scene"])):
                yield _REPLACING
            yield from _settings(type(field.default), preset.get(name, {}))

    for name in ("captions", "beats"):
        yield f"\n\n[{name}]  # {fields[name].description}."
        if name == "beats":
            yield from (f"## {key}: {f.description}; {takes(f)}." for key, f in BeatEdit.model_fields.items())
        stated = nest(flatten({name: preset.get(name, {})})).get(name)
        yield from pairs(stated) if stated else _commented(pairs(_example(Settings, name)))

    yield f"\n\n# {fields['variant'].description}: {takes(fields['variant'])}."
    variants = _tables("variant", preset.get("variant") or _example(Settings, "variant"))
    yield from variants if preset.get("variant") else _commented(variants)

    yield "\n\n# The scenes, in playing order. Each can override any setting above, as in view = { curves = 20 }."
    yield from _tables("scene", preset.get("scene", []))
    yield "\n# A slide of your own can stand anywhere among them. Any text can hold LaTeX, in single quotes."
    yield from _commented(
        _tables("scene", [{"name": "slide"} | {name: _example(Slide, name) for name in Slide.model_fields}])
    )


def _settings(section: type[Section], stated: Mapping[str, Any]) -> Iterator[str]:
    for name, field in section.model_fields.items():
        if not isinstance(field.default, Section) and not isinstance(field.default, dict) and name != "variant":
            yield ""
            yield textwrap.fill(
                f"{field.description}: {takes(field)}.", 110, initial_indent="## ", subsequent_indent="## "
            )
            line = pairs({name: stated.get(name, _example(section, name))})
            yield from line if name in stated else _commented(line)


def _example(section: type[Section], name: str) -> Any:
    return (section.model_fields[name].examples or [None])[0]


def _commented(lines: Iterator[str]) -> Iterator[str]:
    return (line and f"# {line}" for line in lines)


def _tables(name: str, tables: list[dict[str, Any]]) -> Iterator[str]:
    for table in tables:
        yield from ("", f"[[{name}]]", *pairs(table))
