"""The draft's pictures or, while it has a fault, those of the last draft that had none."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PIL.Image import Image

from seqbayes.errors import described
from seqbayes.lecture.lecture import Lecture
from seqbayes.lecture.problem import Problem
from seqbayes.story.beat import Quality
from seqbayes.studio.preview import Preview
from seqbayes.studio.tab import Tab


class Previews:
    def __init__(self, quality: Quality) -> None:
        self._quality = quality
        self._all: list[Preview] = []

    @property
    def latest(self) -> Preview:
        return self._all[-1]

    @property
    def good(self) -> Preview | None:
        return next((preview for preview in reversed(self._all) if not preview.fault), None)

    @property
    def unfinished(self) -> bool:
        return bool(self.good and not self.good.film)

    @property
    def proven(self) -> Preview | None:
        """The latest that has been played through."""
        return next((preview for preview in reversed(self._all) if preview.film and not preview.fault), None)

    def problem(self, tab: Tab) -> Problem | None:
        """Of the scene that a tab shows."""
        while preview := self.good:
            with _watching(preview):
                return preview.lecture.problem_of(tab.among(preview.lecture.entries))
        return None

    def warm_up(self) -> None:
        """While the browser starts."""
        if preview := self.good:
            with _watching(preview):
                preview.first_beat()
        gc.freeze()  # or every so often a picture would wait while all of Manim is searched for garbage

    def follow(self, lecture: Lecture) -> bool:
        """Whether it is a new one. The last to be played through stays too, as a fault may show late."""
        if self._all and self.latest.lecture is lecture:
            return False
        self._all = [*dict.fromkeys(filter(None, [self.proven, self.good])), Preview(lecture, self._quality)]
        with _watching(self.latest):
            _ = lecture.problem
        return True

    def finish(self, unless: Callable[[], bool]) -> None:
        """Play the best one through, `unless` there is other work."""
        if (preview := self.good) and not preview.film:
            with _watching(preview):
                preview.play_all(unless)

    def picture(self, tab: Tab) -> Image | None:
        """A beat that a change has done away with gives its place to the one before."""
        order = self.proven.film.told if self.proven and self.proven.film else ()
        earlier = order[order.index(tab.beat) :: -1] if tab.beat in order else (tab.beat,)
        while preview := self.good:
            with _watching(preview):
                beat = preview.beat(earlier if tab.beat else [preview.first_beat()])
                if not beat and tab.beat in order:  # it is skipped, and shows as it would be
                    beat = (shown := preview.with_beat(tab.beat)).beat([tab.beat])
                    return shown.picture(beat, 1, tab.canvas(preview.frame)) if beat else None
                return preview.picture(beat, tab.share, tab.canvas(preview.frame)) if beat else None
        return None


@contextmanager
def _watching(preview: Preview) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        preview.fault = described(error)
