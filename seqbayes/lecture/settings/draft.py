"""A lecture file as it is being changed: what each of its tables states, under dotted keys."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from seqbayes.lecture.settings import layers, versions
from seqbayes.lecture.settings.document import options_in
from seqbayes.lecture.settings.keys import Layer, flatten, nest
from seqbayes.lecture.settings.layers import NOTES, OF_WEIGHTS, UNITS, overlay, release, states, without
from seqbayes.lecture.settings.schema import VERSION


@dataclass(frozen=True)
class Draft:
    """Paths are as the file would give them. A scene's name and options stand among its settings."""

    top: Layer
    scenes: tuple[Layer, ...] = ()
    of_preset: bool = field(default=False, compare=False)

    @classmethod
    def of(cls, table: Mapping[str, Any], *, of_preset: bool = False) -> Draft:
        """Of a table that is known to be a good lecture file."""
        scenes = (options_in(scene) | flatten(without(scene, options_in(scene))) for scene in table.get("scene", ()))
        return cls(flatten(without(dict(table), ["scene"])), tuple(scenes), of_preset)

    @property
    def table(self) -> dict[str, Any]:
        return nest(self.top) | ({"scene": [nest(scene) for scene in self.scenes]} if self.scenes else {})

    def scene(self, number: int | None) -> Layer:
        """By the number of its table. A scene that has none states nothing."""
        return self.scenes[number - 1] if number else {}

    def in_force(self, number: int | None) -> Layer:
        return overlay(self.top, self.scene(number))

    def everywhere(self, changes: Layer) -> Draft:
        """As by --set: at the top level, with nothing left in a scene that would override them."""
        scenes = tuple(without(self._changed(scene, changes), changes) for scene in self.scenes)
        top = self.top
        if states(changes, *OF_WEIGHTS) and not states(without(overlay(top, changes), changes), *OF_WEIGHTS):
            top = without(top, ["model.prior_units"])  # that was for the prior which has gone
        return replace(self, top=self._changed(top, changes), scenes=scenes)

    def changed(self, changes: Layer, number: int | None) -> Draft:
        """Where the first takes effect in that scene: at the top level, unless the scene would override it."""
        if changes and self.is_local(next(iter(changes)), number):
            return self.in_scene(changes, number)
        return replace(self, top=self._changed(self.top, changes))

    def in_scene(self, changes: Layer, number: int | None) -> Draft:
        scenes = (self._changed(scene, changes) if k == number else scene for k, scene in enumerate(self.scenes, 1))
        return replace(self, scenes=tuple(scenes))

    def is_local(self, key: str, number: int | None) -> bool:
        """Whether a scene's own table decides a setting."""
        scene = self.scene(number)
        if key in layers.FILE_OPTIONS:
            return states(scene, key) or self.is_local("data.file", number)
        return states(scene, key) or key not in overlay(self.top | {key: True}, scene)

    def _changed(self, layer: Layer, changes: Layer) -> Layer:
        both = overlay(release(layer, changes, preset=self.of_preset), changes)
        return {key: value for key, value in both.items() if value is not None}

    def in_current_format(self) -> Draft:
        """With the same numbers."""
        if self.top.get("version") != 1:
            return replace(self, top=self.top | {"version": VERSION})
        old = Draft.of(versions.as_typed(self.table))
        top = _spelt_out(versions.migrated(layers.with_units(old.top)), old.top)
        scenes = tuple(_migrated_scene(scene, old.top, top) for scene in old.scenes)
        return replace(self, top=top | {"version": VERSION}, scenes=scenes)


def _spelt_out(migrated: Layer, own: Layer) -> Layer:
    """A migrated layer as a table states it. Its notes on units become `prior_units`, beside a prior of its `own`."""
    scaled = any(migrated.get(UNITS + key) == "scaled" for key in OF_WEIGHTS if key in own)
    plain = {key: value for key, value in migrated.items() if not key.startswith(NOTES)}
    return plain | {"model.prior_units": "scaled"} if scaled else plain


def _migrated_scene(scene: Layer, old_top: Layer, top: Layer) -> Layer:
    """It states whatever the migrated top level no longer gives it."""
    before = overlay(layers.with_units(old_top), layers.with_units(scene))
    wanted = versions.migrated(before)
    new = _spelt_out({key: wanted[key] for key in layers.with_units(scene) if key in wanted}, scene)
    for key in ("model.alpha", "model.standardize", "data.noise_sd"):
        value, given = (layers.with_defaults(layer).get(key) for layer in (wanted, overlay(top, new)))
        if value not in (None, given):
            new[key] = value
    return new


def relative_to(folder: Path, changes: Layer) -> Layer:
    """With their paths, which start from the working folder, starting from that one instead."""
    for key, file in layers.paths(layers.anchored(changes, Path())).items():
        with suppress(ValueError):  # on Windows, there is no relative path to another drive
            file = file if Path(changes[key]).is_absolute() else Path(os.path.relpath(file.resolve(), folder.resolve()))
        changes = changes | {key: file.as_posix()}
    return changes
