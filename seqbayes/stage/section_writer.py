"""Manim's file writer, for scenes of many short plays."""

from typing import Any

from manim import SceneFileWriter


class SectionWriter(SceneFileWriter):
    """Keeps one encoder open for a whole section. Manim's own starts another, with a key frame, for every play."""

    _writing = False

    def add_partial_movie_file(self, hash_animation: str | None) -> None:
        super().add_partial_movie_file(None if self._writing else hash_animation)

    def begin_animation(self, allow_write: bool = False, **options: Any) -> None:
        super().begin_animation(allow_write and not self._writing, **options)
        self._writing |= allow_write

    def end_animation(self, allow_write: bool = False) -> None:
        pass

    def next_section(self, name: str, type_: str, skip_animations: bool) -> None:
        self._stop_writing()
        super().next_section(name, type_, skip_animations)

    def finish(self) -> None:
        self._stop_writing()
        super().finish()

    def _stop_writing(self) -> None:
        super().end_animation(self._writing)
        self._writing = False
