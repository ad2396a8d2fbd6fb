"""A lecture: a file or preset, and the changes made to it."""

import re
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from seqbayes.errors import LectureError
from seqbayes.lecture.building import build_problem
from seqbayes.lecture.messages import listing, show
from seqbayes.lecture.observations import Observations
from seqbayes.lecture.problem import Problem
from seqbayes.lecture.rivals import RIVALS_OF_SCENE, Rivals
from seqbayes.lecture.settings import layers, versions
from seqbayes.lecture.settings.document import Document, layer_of, locate, presets
from seqbayes.lecture.settings.entries import SceneEntry
from seqbayes.lecture.settings.keys import Layer, parse_setting
from seqbayes.lecture.settings.lines import line_of
from seqbayes.lecture.settings.schema import VERSION, DataSettings

__all__ = ["Lecture", "locate", "parse_setting", "presets"]

_TOLD = ("model.", *layers.OF_AXES, "view.x_label", "view.t_label", "view.x_unit", "view.t_unit")


@dataclass(frozen=True, eq=False, repr=False)
class Lecture:
    """Immutable. Settings are checked as they are given; data and theme files are read when first needed."""

    _document: Document
    _data: Layer = field(default_factory=dict)
    _changes: Layer = field(default_factory=dict)
    _picked: tuple[SceneEntry, ...] = ()
    _trusted: bool = False
    _tables: dict[str, Observations] = field(default_factory=dict)

    @classmethod
    def load(cls, source: str | Path | None = None, *, trust: bool = False) -> Self:
        """A TOML file or a preset's name. By default ./lecture.toml if there is one, else the preset `prml`.

        Scene files that it names are programs, and are run only with `trust`.
        """
        return cls(Document.read(locate(source)), _trusted=trust)

    def vary(self, changes: Mapping[str, object]) -> Self:
        """With settings such as {"model.alpha": 5} changed in every scene, as by --set. None restores a default."""
        layer = layer_of(changes, Path())
        tables = {} if "data.file" in layer else self._tables
        return replace(self, _changes=layers.replace(self._changes, layer), _tables=tables)

    def with_data(self, file: str | Path, x: str | int | None = None, t: str | int | None = None) -> Self:
        """On the observations in a file, as by --data. A column is a name in any letter case, or a number from 1."""
        given = {key: value for key, value in {"file": file, "x": x, "t": t}.items() if value is not None}
        return replace(self, _data=layer_of({"data": given}, Path()), _tables={})

    def restated(self, document: Document, *, reread: bool = False) -> Self:
        """Another document, with the same trust and choice of scenes, and the data files as they were read."""
        return replace(self, _document=document, _data={}, _changes={}, _tables={} if reread else self._tables)

    def only(self, *scene_names: str) -> Self:
        """With just these scenes, as by --scene. FILE.py or FILE.py:Class is any Manim scene."""
        picked = tuple(SceneEntry(str(name), {}, {}) for name in scene_names)
        for entry in picked:
            entry.check_exists()
        return replace(self, _picked=picked or self._picked)

    @property
    def name(self) -> str:
        """The file's stem or the preset's name, then any other data that it is given. Safe as a folder's name."""
        stem = re.sub(r"(?<=.)\.[^.]+$", "", self._document.path.name)  # pathlib finds no suffix after leading dots
        name = "-".join([stem.strip(". ") or "lecture", *_data_name(self._asked)])
        return re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", name).strip(". ")

    @property
    def files(self) -> tuple[Path, ...]:
        """Its own file and all that it names, whether or not they are good."""
        named = [path for layer in self._in_force for path in layers.paths(layer).values()]
        own_scenes = [entry.file.absolute() for entry in self._entries if entry.file]
        images = [Path(e.options["image"]) for e in self._entries if e.source == "slide" and "image" in e.options]
        return tuple(dict.fromkeys([self._document.path, *named, *own_scenes, *images]))

    @property
    def left_out(self) -> set[str]:
        """The kinds of scene that the file has, and that `only` has not picked."""
        return {e.file.stem if e.file else e.source for e in self._document.scenes if e not in self._entries}

    @contextmanager
    def citing(self, entry: SceneEntry | None = None) -> Iterator[None]:
        """An error about a setting that the file states, for this scene or for all, gets its line."""
        try:
            yield
        except LectureError as error:
            path, overridden = self._document.path, str(error).replace('"', "").startswith(tuple(self._asked))
            if (
                overridden
                or self._document.is_preset
                or not self._document.has_lines
                or not (line := line_of(str(error), path, entry and entry.number))
            ):
                raise
            raise LectureError(f"{path.name}, line {line}: {error}") from None

    @cached_property
    def problem(self) -> Problem:
        """The problem of the top-level settings."""
        with self.citing():
            return self._build({})

    @cached_property
    def entries(self) -> tuple[SceneEntry, ...]:
        """The scenes to play, in order."""
        for entry in self._entries:
            if entry.file and not (self._trusted or self._picked):
                raise LectureError(
                    f"{self._document.path.name} names the scene {show(entry.file.name)}, and a lecture file cannot "
                    "run code on its own. If you trust that program, add --trust."
                )
            entry.check_exists()
        return tuple(self._entries)

    @cached_property
    def scenes(self) -> tuple[tuple[str, Problem], ...]:
        """Each scene's name and problem, in playing order."""
        return tuple((entry.source, self.problem_of(entry)) for entry in self.entries)

    def settings_of(self, entry: SceneEntry) -> Layer:
        """What is stated for a scene. That is known without building its problem."""
        return layers.overlay(self._stated(entry.settings), self._asked)

    def problem_of(self, entry: SceneEntry) -> Problem:
        rivals = RIVALS_OF_SCENE.get(entry.source)
        if not (entry.settings or rivals):
            return self.problem
        key = repr((entry.settings, rivals))
        if key not in self._problems:
            with self.citing(entry):
                self._problems[key] = self._build(entry.settings, rivals)
        return self._problems[key]

    @cached_property
    def _problems(self) -> dict[str, Problem]:
        return {}

    def __repr__(self) -> str:
        return f"<Lecture {self.name}: {', '.join(entry.source for entry in self._entries)}>"

    @property
    def _entries(self) -> list[SceneEntry]:
        own = list(self._document.scenes)

        def stated(asked: SceneEntry) -> list[SceneEntry]:
            return [e._replace(source=asked.source) if asked.class_name else e for e in own if e.is_for(asked)]

        return [entry for asked in self._picked for entry in stated(asked) or [asked]] or own

    @property
    def _asked(self) -> Layer:
        return layers.replace(self._data, self._changes)

    @property
    def _layers(self) -> list[Layer]:
        """What overrides the top level: nothing, and then each scene's own settings."""
        return [{}, *(entry.settings for entry in self._entries)]

    @property
    def _in_force(self) -> list[Layer]:
        return [layers.overlay(self._stated(overrides), self._asked) for overrides in self._layers]

    def _stated(self, overrides: Layer) -> Layer:
        """What the file says for a scene, less what belongs to observations that have been replaced."""
        stated = layers.overlay(self._document.settings, overrides)
        return layers.release(stated, self._asked, preset=self._document.is_preset)

    def _build(self, overrides: Layer, rivals: Rivals | None = None) -> Problem:
        document, stated = self._document, self._stated(overrides)
        misfits = layers.misfits(overrides, self._asked)
        asked = layers.without(self._asked, [*misfits, *(layers.UNITS + key for key in misfits)])
        options = [key for key in layers.FILE_OPTIONS if layers.states(layers.overlay(stated, asked), key)]
        if options and not any(layers.states(other, "data.file") for other in self._in_force):
            raise LectureError(f"{options[0]} describes a data file, but none is given. Add data.file or --data.")

        def built(layer: Layer) -> Problem:
            return build_problem(layers.overlay(layer, asked), self._read, rivals)

        problem = built(versions.migrated(stated) if document.version == 1 else stated)
        remarks = self._kept()
        described = [key for key in ("data.truth", "data.noise_sd") if layers.states(stated, key) and key not in asked]
        if (
            described
            and document.version == VERSION
            and layers.states(stated, "data.file")
            and problem.settings.data.file
        ):
            file = Path(stated["data.file"]).name
            remarks.append(f"Taking {' and '.join(described)} to describe {file}. Delete whatever was for other data.")
        if misfits:
            remarks.append(f"A scene with {problem.prior.size} weights of its own goes without {listing(misfits)}.")
        if document.version != VERSION:
            remarks += versions.remarks(document.path.name, document.version, stated, problem, built)
        return replace(problem, messages=(*remarks, *problem.messages))

    def _kept(self) -> list[str]:
        """One line on what a lecturer's own file brings to other observations, and what it leaves behind."""
        document, asked = self._document, self._asked
        kept: dict[str, None] = {}
        gone: dict[str, None] = {}
        for overrides in () if document.is_preset else self._layers:
            own = layers.overlay(document.settings, overrides)
            if layers.brings_other_data(own, asked):
                now = layers.overlay(stated := self._stated(overrides), asked)
                inherited = [key for key in own if key in now and key not in asked and key.startswith(_TOLD)]
                kept |= dict.fromkeys(f"{key} = {show(own[key])}" for key in inherited)
                gone |= dict.fromkeys(key for key in own if key not in stated and key not in asked)
        parts = [f"{verb} {listing(keys)}" for verb, keys in (("kept", kept), ("left out", gone)) if keys]
        return [f"With other data, {document.path.name} {'; '.join(parts)}."] if parts else []

    def _read(self, data: DataSettings) -> Observations:
        from seqbayes.lecture.data.datafile import read_observations  # most lectures have no data file

        key = repr([getattr(data, name.removeprefix("data.")) for name in ("data.file", *layers.FILE_OPTIONS)])
        if key not in self._tables:
            self._tables[key] = read_observations(data)
        return self._tables[key]


def _data_name(asked: Layer) -> list[str]:
    """Words that tell one choice of data from another. A checksum stands for whatever they leave unsaid."""
    file = Path(asked["data.file"]) if asked.get("data.file") else None
    words = [file.name.removesuffix(".csv")] if file else []
    words += [str(asked[key]) for key in ("data.sheet", "data.row", "data.x", "data.t") if layers.states(asked, key)]
    unsaid = [asked[key] for key in ("data.where", "data.header", "data.points") if layers.states(asked, key)]
    if file and file.parent != Path.cwd():
        unsaid.append(str(file.parent))
    if len(name := "-".join(words)) > 40 or unsaid:
        return [*filter(None, [name[:40]]), f"{zlib.crc32(ascii([name, unsaid]).encode()):08x}"[:6]]
    return words
