"""A GIF palette fitted to a scene."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

FLAT_SHARE = 0.005  # a colour that covers this much of the stills is kept exactly
MOST_FLAT = 12
MARGIN = 12  # no other entry lies this near a flat colour, so video noise cannot push a pixel off it


def fit_palette(stills: Sequence[Image.Image], size: int) -> Image.Image:
    """At most `size` colours, in the form that `Image.quantize` takes."""
    pixels = np.concatenate([np.asarray(still.convert("RGBX"))[::2, ::2].reshape(-1, 4) for still in stills])
    codes, counts = np.unique(pixels.view(np.uint32), return_counts=True)
    colors = codes.view(np.uint8).reshape(-1, 4)[:, :3]

    flat = colors[[counts.argmax()]]
    for place in np.argsort(-counts)[:MOST_FLAT]:
        if counts[place] >= FLAT_SHARE * len(pixels) and _clear_of(flat, colors[[place]]).all():
            flat = np.vstack([flat, colors[place]])

    # Counting by the square root gives a few bright dots their say against a wide gradient.
    rest = _clear_of(flat, colors)
    votes = np.vstack([flat, np.repeat(colors[rest], np.sqrt(counts[rest]).astype(int), axis=0)])
    octree = Image.fromarray(votes[None]).quantize(size - len(flat), Image.Quantize.FASTOCTREE)
    fitted = np.unique(np.asarray(octree.convert("RGB"))[0], axis=0)

    palette = Image.new("P", (1, 1))
    palette.putpalette(np.vstack([flat, fitted[_clear_of(flat, fitted)]]).tobytes())
    return palette


def _clear_of(flat: np.ndarray, colors: np.ndarray) -> np.ndarray:
    distances = np.linalg.norm(colors[:, None].astype(np.float32) - flat, axis=2)
    return np.asarray(distances.min(axis=1) > MARGIN)
