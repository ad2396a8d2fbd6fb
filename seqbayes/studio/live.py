"""The live view: what the pointer and the keys do to an experiment, and how its picture moves meanwhile."""

from dataclasses import replace
from time import monotonic
from typing import NamedTuple

import numpy as np

from seqbayes.lecture.lecture import Lecture
from seqbayes.lecture.problem import Problem
from seqbayes.lecture.settings.keys import Layer
from seqbayes.paint.geometry import Box
from seqbayes.studio.experiment import Experiment, tuning
from seqbayes.studio.live_picture import LivePicture, Moment
from seqbayes.visuals.panel import Panel
from seqbayes.visuals.tween import by_field, smooth
from seqbayes.visuals.visual import Cast
from seqbayes.wording.phrase import last_place, measured, number, significant
from seqbayes_core import Array, Belief
from seqbayes_core.tempering import tempered

ARRIVING, LEAVING, ZOOMING = 2.4, 0.8, 0.6  # seconds
_GRASP, _TREMOR, _RESTING, _AXIS = 22, 6, 40, 90  # frame pixels
_MOST_UNDONE = 200


class _Motion[T](NamedTuple):
    start: T
    began: float
    seconds: float

    @classmethod
    def of(cls, start: T, seconds: float) -> _Motion[T]:
        return cls(start, monotonic(), seconds)

    @property
    def share(self) -> float:
        return min((monotonic() - self.began) / self.seconds, 1.0)


class Live:
    """Every tab shows the same one. Places on the picture come as shares of its width and height."""

    shadow: bool  # whether the pointer brings it up, in data space

    def __init__(self, lecture: Lecture, earlier: Live | None = None) -> None:
        """It keeps the observations of an `earlier` one, or as a step to undo if the lecture's have changed."""
        self.lecture, self._problem = lecture, (problem := lecture.problem)
        self.picture, self.shadow = LivePicture(problem), earlier.shadow if earlier else True
        self.precision, self.noise_sd = problem.alpha or 1.0, problem.model.noise_variance**0.5
        self.experiment = Experiment.of(problem)
        self._past: list[tuple[Array, Array]] = []
        if earlier:
            self._past, played = earlier._past, earlier.experiment.problem
            if _has_points_of(problem, earlier._problem):
                self.experiment = self.experiment.on(played.x, played.t)
            elif not (_has_points_of(played, earlier._problem) or _has_points_of(played, problem)):
                self._past = [*self._past, (played.x, played.t)]
        self._pointer: Array | None = None
        self._pressed: Array | None = None  # where, until the pointer has left that place
        self._grip: Array | None = None  # from the pointer to the observation that it holds
        self._dragging = self._unrecorded = False
        self._arrival: _Motion[None] | None = None
        self._departure: _Motion[Belief] | None = None
        self._zoom: _Motion[Panel] | None = None
        self._retune(self.precision, self.noise_sd)
        self._axes = self.picture.axes_for(self.experiment)

    @property
    def settings(self) -> Layer:
        return tuning(self._problem, self.precision, self.noise_sd)

    @property
    def moving(self) -> bool:
        """Until a picture has shown the end of each motion."""
        return any((self._arrival, self._departure, self._zoom))

    @property
    def state(self) -> dict[str, object]:
        experiment, frame, data = self.experiment, self.picture.layout.frame, self.picture.data_axes
        belief, weight = experiment.after, self.picture.weight_name
        said = [f"{weight(j)} = {measured(belief.mean[j], belief.sd[j]).plain}" for j in self.picture.shown]
        if experiment.chosen is not None:
            x, t = (number(value, 6).plain for value in experiment.point)
            said.insert(0, f"point {experiment.chosen + 1} is at ({x}, {t})")
        over = self._pointer is not None and self._near(self._pointer) is not None
        return {
            "said": ", ".join([f"N = {experiment.problem.n}", *said]),
            "chosen": experiment.chosen is not None,
            "undo": bool(self._past),
            "shadow": self.shadow,
            "precision": significant(self.precision),
            "alpha": self._problem.alpha is not None,
            "noise": significant(self.noise_sd),
            "pointer": "grabbing" if self._dragging else "grab" if over else "crosshair" * self._is_in(data.box),
            "middle": [(data.box.middle - frame.left) / frame.width, data.box.waist / frame.height],
        }

    def cast(self) -> Cast:
        experiment = self.experiment
        moment = Moment(experiment, self._zoomed())
        if self._arrival:
            moment = moment._replace(arrival=self._arrival.share)
            self._arrival = self._arrival if moment.arrival < 1 else None
        if self._departure and (share := self._departure.share) < 1:
            moment = moment._replace(belief=tempered(self._departure.start, experiment.after, smooth(share)))
        else:
            self._departure = None
        box = self.picture.data_axes.box  # over it, a chosen observation keeps its band
        along_x = box._replace(top=box.top if experiment.chosen is None else box.bottom, bottom=box.bottom + _AXIS)
        if self._pointer is None or self._pressed is not None or self._grip is not None:
            return self.picture.cast(moment)
        if self._is_in(moment.axes.box):
            moment = moment._replace(probe=moment.axes.values(self._pointer)[: len(self.picture.shown)])
        elif self.shadow and not self._arrival and self._is_in(along_x):
            moment = moment._replace(cursor=self._rounded(self._pointer, 3)[0])
        return self.picture.cast(moment)

    def point(self, at: tuple[float, float] | None) -> None:
        """The pointer moves, or leaves the picture."""
        frame = self.picture.layout.frame
        self._pointer = None if at is None else np.array([frame.left + at[0] * frame.width, at[1] * frame.height])
        away = (
            np.inf
            if self._pointer is None
            else np.linalg.norm(self._pointer - self._pressed)
            if self._pressed is not None
            else 0
        )
        if self._grip is None or self._pointer is None:
            self._pressed = None if away > _RESTING else self._pressed
        elif self._dragging or away > _TREMOR:
            self._dragging, self._pressed = True, self._pointer
            self._move_to(self._pointer + self._grip)

    def press(self) -> None:
        """Take hold of an observation, or of a new one."""
        if self._pointer is None:
            return
        near, data = self._near(self._pointer), self.picture.data_axes
        if near is not None:
            self.choose(near)
        elif self._is_in(data.box):
            added = self.experiment.added(*self._rounded(self._pointer))
            self._record()
            self._become(added)
            self._arrival = _Motion.of(None, ARRIVING)
        else:
            self.choose(None)
            return
        self._grip, self._pressed = data.points(*self.experiment.point) - self._pointer, self._pointer
        self._unrecorded = near is not None

    def release(self) -> None:
        self._grip, self._dragging = None, False
        self._reframe()

    def choose(self, index: int | None) -> None:
        if index != self.experiment.chosen:
            self._become(Experiment.of(self.experiment.problem, index))
            self._unrecorded = True

    def choose_next(self, step: int) -> None:
        """In the order of x."""
        if order := np.argsort(self.experiment.problem.x, kind="stable").tolist():
            chosen = self.experiment.chosen
            self.choose(order[(min(step, 0) if chosen is None else order.index(chosen) + step) % len(order)])
            self._pointer = None

    def nudge(self, across: float, down: float) -> None:
        if self.experiment.chosen is not None:
            self._move_to(self.picture.data_axes.points(*self.experiment.point) + np.array([across, down]))
            self._pointer = None

    def remove(self, *, pointed_at: bool = False) -> None:
        if pointed_at:
            self.choose(None if self._pointer is None else self._near(self._pointer))
        if self.experiment.chosen is not None:
            self._record()
            self._return_to(self.experiment.removed())

    def start_again(self, *, empty: bool) -> None:
        self._record()
        problem = self._problem.first(0) if empty else self._problem
        self._return_to(self.experiment.on(problem.x, problem.t))

    def undo(self) -> None:
        if self._past:
            self._return_to(self.experiment.on(*self._past.pop()))

    def tune(self, precision: float, noise_sd: float) -> None:
        """If the model cannot have these, it stays as it is."""
        self._retune(precision, noise_sd)
        self._reframe()

    def _retune(self, precision: float, noise_sd: float) -> None:
        now = self.experiment
        tuned = self.lecture.vary(tuning(self._problem, precision, noise_sd)).problem
        self.experiment = Experiment.of(replace(tuned, x=now.problem.x, t=now.problem.t), now.chosen)
        self.precision, self.noise_sd = precision, noise_sd

    def _move_to(self, place: Array) -> None:
        if self._unrecorded:
            self._record()
        box = self.picture.data_axes.box.grown(-_GRASP / 2)
        self._become(self.experiment.moved(*self._rounded(np.clip(place, box[:2], box[2:]))))

    def _return_to(self, experiment: Experiment) -> None:
        departure = _Motion.of(self.experiment.after, LEAVING)
        self._grip, self._dragging, self._pressed = None, False, self._pointer
        self._become(experiment)
        self._departure = departure

    def _become(self, experiment: Experiment) -> None:
        self.experiment, self._arrival, self._departure = experiment, None, None
        self._reframe()

    def _record(self) -> None:
        problem, self._unrecorded = self.experiment.problem, False
        self._past = [*self._past[1 - _MOST_UNDONE :], (problem.x, problem.t)]

    def _reframe(self) -> None:
        if not self._dragging and (turned := self.picture.turned_to(self.experiment)) is not self.picture:
            self.picture, self._axes, self._zoom = turned, turned.axes_for(self.experiment), None
        if (axes := self.picture.axes_for(self.experiment, self._axes, closer=not self._dragging)) is not self._axes:
            self._zoom, self._axes = _Motion.of(self._zoomed(), ZOOMING), axes

    def _zoomed(self) -> Panel:
        if self._zoom and (share := self._zoom.share) < 1:
            return by_field(self._zoom.start, self._axes, 1 - (1 - share) ** 2)  # at once, as it may be redirected
        self._zoom = None
        return self._axes

    def _is_in(self, box: Box) -> bool:
        return self._pointer is not None and bool(((box[:2] <= self._pointer) & (self._pointer <= box[2:])).all())

    def _near(self, place: Array) -> int | None:
        problem, data = self.experiment.problem, self.picture.data_axes
        distances = np.hypot(data.across(problem.x) - place[0], data.down(problem.t) - place[1])
        return (
            int(distances.argmin())
            if problem.n and distances.min() < _GRASP and self._is_in(data.box.grown(_GRASP))
            else None
        )

    def _rounded(self, place: Array, digits: int = 4) -> tuple[float, float]:
        """Its x and t, to no more digits than a pixel tells apart."""
        data = self.picture.data_axes
        x, t = (
            round(float(value), -round(np.log10(last_place(axis.span, digits))))
            for value, axis in zip(data.values(place), (data.x, data.y), strict=True)
        )
        return x, t


def _has_points_of(one: Problem, other: Problem) -> bool:
    return np.array_equal([one.x, one.t], [other.x, other.t])
