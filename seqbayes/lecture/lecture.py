"""A lecture: a file or preset, and the changes made to it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from seqbayes.errors import LectureError
from seqbayes.lecture import layers
from seqbayes.lecture.document import Document, check_scene_name, locate, presets
from seqbayes.lecture.keys import Layer, checked, parse_setting
from seqbayes.lecture.observations import Observations
from seqbayes.lecture.posing import pose
from seqbayes.lecture.problem import Problem
from seqbayes.lecture.schema import DataSettings

__all__ = ["Lecture", "locate", "parse_setting", "presets"]


@dataclass(frozen=True, eq=False, repr=False)
class Lecture:
    """Immutable. Settings are checked as they are given; data and theme files are read when first needed."""

    _document: Document
    _data: Layer = field(default_factory=dict)
    _changes: Layer = field(default_factory=dict)
    _picked: tuple[str, ...] = ()
    _tables: dict[tuple[object, ...], Observations] = field(default_factory=dict)

    @classmethod
    def load(cls, source: str | Path | None = None) -> Self:
        """A TOML file or a preset's name. By default ./lecture.toml if there is one, else the preset `prml`."""
        return cls(Document.read(locate(source)))

    def vary(self, changes: Mapping[str, object]) -> Self:
        """With settings such as {"model.alpha": 5} changed in every scene, as by --set. None restores a default."""
        layer = layers.anchored(checked(changes), Path())
        tables = {} if "data.file" in layer else self._tables
        return replace(self, _changes=layers.replace(self._changes, layer), _tables=tables)

    def with_data(self, file: str | Path, x: str | int | None = None, t: str | int | None = None) -> Self:
        """On the observations in a file, as by --data. A column is a name in any letter case, or a number from 1."""
        given = {key: value for key, value in {"file": file, "x": x, "t": t}.items() if value is not None}
        return replace(self, _data=layers.anchored(checked({"data": given}), Path()), _tables={})

    def only(self, *scene_names: str) -> Self:
        """With just these scenes, as by --scene. A name ending in .py is a scene file of the lecturer's own."""
        for name in scene_names:
            if not name.endswith(".py"):
                check_scene_name(name)
            elif not Path(name).is_file():
                raise LectureError(f"There is no scene file {name}.")
        return replace(self, _picked=scene_names or self._picked)

    @property
    def name(self) -> str:
        """The file's stem or the preset's name, safe as the name of a folder."""
        return re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", self._document.path.stem).strip(". ") or "lecture"

    @property
    def files(self) -> tuple[Path, ...]:
        """The lecture, data, theme and own scene files that it reads, whether or not they are good."""
        named = [path for layer in self._in_force for path in layers.paths(layer).values()]
        own_scenes = [Path(name).absolute() for name in self._picked if name.endswith(".py")]
        return tuple(dict.fromkeys([self._document.path, *named, *own_scenes]))

    @cached_property
    def problem(self) -> Problem:
        """What the top-level settings pose."""
        return self._pose({})

    @cached_property
    def scenes(self) -> tuple[tuple[str, Problem], ...]:
        """Each scene's name and problem, in playing order."""
        return tuple(
            (name, self._pose(overrides, name == "compare") if overrides or name == "compare" else self.problem)
            for name, overrides in self._entries
        )

    def __repr__(self) -> str:
        return f"<Lecture {self.name}: {', '.join(name for name, _ in self._entries)}>"

    @property
    def _entries(self) -> list[tuple[str, Layer]]:
        own = list(self._document.scenes)
        return [entry for name in self._picked for entry in [e for e in own if e[0] == name] or [(name, {})]] or own

    @property
    def _in_force(self) -> list[Layer]:
        return [self._merged(overrides) for overrides in ({}, *(layer for _, layer in self._entries))]

    def _pose(self, overrides: Layer, with_variants: bool = False) -> Problem:
        layer = self._merged(overrides)
        options = [key for key in layers.FILE_OPTIONS if layer.get(key) is not None]
        if options and all(other.get("data.file") is None for other in self._in_force):
            raise LectureError(f"{options[0]} describes a data file, but none is given. Add data.file or --data.")
        return pose(layer, self._read, with_variants=with_variants)

    def _merged(self, overrides: Layer) -> Layer:
        stated = layers.overlay(self._document.settings, overrides)
        changes = layers.replace(self._data, self._changes)
        return layers.overlay(layers.release(stated, changes) if self._document.is_preset else stated, changes)

    def _read(self, data: DataSettings) -> Observations:
        from seqbayes.lecture.datafile import read_observations  # most lectures have no data file

        key = tuple(getattr(data, name.removeprefix("data.")) for name in ("data.file", *layers.FILE_OPTIONS))
        if key not in self._tables:
            self._tables[key] = read_observations(data)
        return self._tables[key]
