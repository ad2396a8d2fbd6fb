"""A scene of a lecturer's own, which Manim draws."""

import numpy as np
from manim import UP, Axes, Create, Dot, MovingCameraScene, Text, ValueTracker, Write, always_redraw


class Stock(MovingCameraScene):
    def construct(self) -> None:
        axes, phase = Axes(x_range=(-4, 4), y_range=(-1.5, 1.5)), ValueTracker(0)
        wave = always_redraw(lambda: axes.plot(lambda x: np.sin(x + phase.get_value())))
        self.play(Create(axes), Write(Text("A travelling wave").to_edge(UP)), run_time=2)
        self.add(wave, always_redraw(lambda: Dot(wave.get_end())))
        self.play(phase.animate.set_value(8), run_time=6)
        self.wait(2)
        self.play(self.camera.frame.animate.scale(0.5), run_time=3)
