"""Baseline: the workload in matplotlib, tuned the usual way: only what moves is redrawn (blitting),
and raw frames are piped to the ffmpeg program, which encodes on the other cores.

    python tuned_matplotlib.py OUT.mp4
"""

import subprocess
import sys

import numpy as np
import workload as w
from matplotlib import colormaps, style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

FPS = 60
style.use("dark_background")
figure = Figure((16, 9), dpi=120)
canvas = FigureCanvasAgg(figure)
weights, data = (figure.add_axes((x, 0.15, 0.394, 0.7), xlim=(-1, 1), ylim=(-1, 1)) for x in (0.064, 0.542))
weights.set_title("weight space")
data.set_title("data space")
box = {"extent": (-1, 1, -1, 1), "origin": "lower", "animated": True, "interpolation": "nearest"}
image = weights.imshow(w.density(0), **box)
band_pixels = np.full((w.HEATMAP_PIXELS, w.HEATMAP_PIXELS, 4), (80, 200, 255, 0), np.uint8)
band = weights.imshow(band_pixels, **box)
bundle = data.add_collection(LineCollection([], color="#fc6255", alpha=0.25, lw=1.6, animated=True))
(dots,) = data.plot([], [], "wo", animated=True)
canvas.draw()
empty = {axes: canvas.copy_from_bbox(axes.bbox) for axes in (weights, data)}


def redraw(axes, *artists):
    canvas.restore_region(empty[axes])
    for artist in artists:
        axes.draw_artist(artist)


def set_posterior(n):
    image.set_data(colormaps["magma"](w.density(n), bytes=True))
    y = w.curves(n)
    bundle.set_segments(np.stack(np.broadcast_arrays(w.GRID, y), axis=-1))


def set_band(i, opacity):
    band_pixels[..., 3] = 160 * opacity * w.likelihood(i)
    band.set_data(band_pixels)


command = (
    f"ffmpeg -v error -y -f rawvideo -pix_fmt rgba -s 1920x1080 -r {FPS} -i - "
    "-c:v libx264 -preset veryfast -crf 20 -pix_fmt yuv420p"
)
with subprocess.Popen([*command.split(), sys.argv[1]], stdin=subprocess.PIPE) as encoder:
    set_posterior(0)
    redraw(weights, image)
    for i in range(w.OBSERVATIONS):
        for phase in ("arrive", "band", "update"):
            for s in np.arange(1, FPS + 1) / FPS:
                if phase == "arrive":
                    dots.set_data(w.X[: i + 1], [*w.T[:i], w.T[i] + 0.3 * (1 - s)])
                    redraw(data, bundle, dots)
                elif phase == "band":
                    set_band(i, s)
                    redraw(weights, image, band)
                else:
                    set_posterior(i + s)
                    set_band(i, 1 - s)
                    redraw(weights, image, band)
                    redraw(data, bundle, dots)
                encoder.stdin.write(canvas.buffer_rgba())
sys.exit(encoder.returncode)
