"""Baseline: the workload as an experienced Manim user writes it, on the stock renderer.

manim -qh --disable_caching --media_dir SCRATCH stock_manim.py Stock
"""

import manim as m
import numpy as np
import workload as w
from matplotlib import colormaps


class Stock(m.Scene):
    def construct(self):
        def panel(side):
            return m.Axes([-1, 1, 0.5], [-1, 1, 0.5], 5.6, 5.6, tips=False).shift(3.4 * side)

        weights, data = panel(m.LEFT), panel(m.RIGHT)
        titles = [
            m.Text(text, font_size=30).next_to(axes, m.UP)
            for text, axes in [("weight space", weights), ("data space", data)]
        ]
        n = m.ValueTracker(0)

        def heat():
            return colormaps["magma"](w.density(n.get_value())[::-1], bytes=True)

        def move_curves(group):
            for curve, y in zip(group, w.curves(n.get_value()), strict=True):
                curve.set_points_as_corners(data.c2p(w.GRID, np.clip(y, -1, 1)).T)

        def repaint(image):
            image.pixel_array = heat()

        image = m.ImageMobject(heat()).set(height=5.6).move_to(weights)
        bundle = m.VGroup(
            *[m.VMobject(stroke_color=m.RED, stroke_width=2, stroke_opacity=0.25) for _ in range(w.CURVES)]
        )
        move_curves(bundle)
        self.add(*titles, data, image, weights, bundle)
        for i in range(w.OBSERVATIONS):
            self.play(m.FadeIn(m.Dot(data.c2p(w.X[i], w.T[i])), shift=m.DOWN))
            pixels = np.full((w.HEATMAP_PIXELS, w.HEATMAP_PIXELS, 4), (80, 200, 255, 0), np.uint8)
            pixels[..., 3] = 160 * w.likelihood(i)[::-1]
            band = m.ImageMobject(pixels).set(height=5.6).move_to(weights)
            self.play(m.FadeIn(band))
            image.add_updater(repaint)
            bundle.add_updater(move_curves)
            self.play(n.animate.set_value(i + 1), m.FadeOut(band))
            image.clear_updaters()
            bundle.clear_updaters()
