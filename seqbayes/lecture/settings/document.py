"""A lecture file or a preset, found, read and checked."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from seqbayes import resources
from seqbayes.errors import LectureError
from seqbayes.lecture.files import read_toml
from seqbayes.lecture.messages import listing, nearest, show, suggestion, within
from seqbayes.lecture.settings.entries import Abridgeable, SceneEntry, Slide, read_options
from seqbayes.lecture.settings.keys import Layer, checked
from seqbayes.lecture.settings.layers import anchored, located, with_units, without
from seqbayes.lecture.settings.lines import in_file
from seqbayes.lecture.settings.schema import VERSION, Settings
from seqbayes.lecture.settings.versions import as_typed

PRESETS = resources.ASSETS / "presets"
DEFAULT_SCENES = ("update", "predictive", "proof")
MAX_SCENES = 50


def presets() -> dict[str, str]:
    """Each preset's name and its description, which is the comment on its first line."""
    return {
        name: (PRESETS / f"{name}.toml").read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
        for name in resources.names(PRESETS)
    }


def locate(source: str | Path | None = None) -> Path:
    """The file of a lecture. By default that is ./lecture.toml if there is one, else the preset `prml`."""
    if source is None:
        source = "lecture.toml" if os.path.lexists("lecture.toml") else "prml"
    names = resources.names(PRESETS)
    if os.path.isfile(source) or (os.path.lexists(source) and str(source) not in names):  # noqa: PTH113 (never raises)
        return Path(source)
    if str(source) in names:
        return PRESETS / f"{source}.toml"
    offer = suggestion(str(source), [*names, *(path.name for path in Path().glob("*.toml"))])
    raise LectureError(f"There is no lecture file or preset {show(source, 200)}.{offer} Presets: {listing(names)}.")


@dataclass(frozen=True)
class Document:
    path: Path
    version: int | None  # as the file gives it
    settings: Layer
    scenes: tuple[SceneEntry, ...]
    has_lines: bool = False  # whether it was read from that path

    @property
    def is_preset(self) -> bool:
        return self.path.parent == PRESETS

    @classmethod
    def read(cls, path: Path) -> Document:
        with in_file(path):
            if path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".xls", ".ods"):
                raise LectureError("This is a data file, not a lecture file. Give it with --data.")
            return replace(cls.of(read_toml(path), path), has_lines=True)

    @classmethod
    def of(cls, stated: Mapping[str, Any], path: Path) -> Document:
        """As if a file at that path held this table."""
        table = dict(stated)
        _check_version(version := table.pop("version", None))
        table = as_typed(table) if version == 1 else table
        entries = table.pop("scene", [])
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise LectureError('Each scene is a table: [[scene]], with double brackets, above name = "update".')
        if len(entries) > MAX_SCENES:
            raise LectureError(f"There are {len(entries):,} scenes; the limit is {MAX_SCENES}.")
        for key in table:
            if (meant := nearest(key, [*Settings.model_fields, "scene", "version"])) in ("scene", "version"):
                raise LectureError(f"There is no setting {show(key)}. Did you mean {meant}?")
        settings = layer_of(table, path.parent)
        scenes = tuple(_scene(number, dict(entry), path.parent) for number, entry in enumerate(entries, 1))
        return cls(
            path.absolute(), version, settings, scenes or tuple(SceneEntry(name, {}, {}) for name in DEFAULT_SCENES)
        )


def layer_of(table: Mapping[str, object], folder: Path) -> Layer:
    """Settings that are stated together, checked, with paths that start from `folder`."""
    return with_units(anchored(checked(table), folder))


def options_in(scene: Mapping[str, Any]) -> dict[str, Any]:
    """What a scene's table holds besides settings."""
    return {key: value for key, value in scene.items() if key.partition(".")[0] not in Settings.model_fields}


def _check_version(version: object) -> None:
    if version is None:
        return
    if type(version) is not int or version < 1:
        raise LectureError(f"version must be a whole number from 1 to {VERSION}, not {show(version)}.")
    if version > VERSION:
        raise LectureError(
            f"This is a version {version} lecture file, and {VERSION} is the newest known. Upgrade seqbayes."
        )


def _scene(number: int, table: dict[str, object], folder: Path) -> SceneEntry:
    with within(f"scene {number}"):
        name = table.pop("name", None)
        if not isinstance(name, str):
            raise LectureError('It needs a name, as in name = "update".')
        options = options_in(table)
        entry = SceneEntry(name, layer_of(without(table, options), folder), options, number)
        if entry.settings.get("view.aspect"):
            raise LectureError("view.aspect is the whole film's, so it belongs at the top level.")
        if entry.file:  # nothing is known of it until it is trusted
            return entry._replace(source=str(folder.absolute() / name))
        entry.check_exists()
        if name == "slide":
            if "title" in table:
                raise LectureError("title is the whole lecture's. A slide has a heading.")
            read_options(Slide, options)
            if picture := options.get("image"):
                return entry._replace(options=options | {"image": located(Path(str(picture)), folder)})
        elif options:  # Manim is slow to import, and a scene that has no short telling says so as it plays
            usual = options.keys() <= Abridgeable.model_fields.keys()
            read_options(Abridgeable if usual else resources.built_in_scene(name).Options, options)
        return entry
