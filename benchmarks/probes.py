"""Figures that need the package itself. Each is asked for in a process of its own, and answered in JSON."""

import json
import sys

import av
import numpy as np

from seqbayes import Lecture, plan
from seqbayes.paint.raster.canvas import Canvas
from seqbayes.visuals.visual import marks

_STRIDE = 12  # of the moving frames, every so many is compared with its drawing
_LUMA = np.array([0.2126, 0.7152, 0.0722], np.float32) * 219 / 255


def psnr(lecture: Lecture, quality: str) -> list[float]:
    """Luma PSNR of out/lecture.mp4 against the drawing, at a sample of moving frames and at the end of every move."""
    film = plan(lecture, quality)
    canvas, values = Canvas(*film.quality[:2]), []
    moments = ((move, frame) for beat in film.beats for move in beat.moves for frame in range(move.frames))
    with av.open("out/lecture.mp4") as container:
        container.streams.video[0].codec_context.thread_type = "AUTO"
        for index, ((move, frame), decoded) in enumerate(zip(moments, container.decode(video=0), strict=True)):
            if frame == move.frames - 1 or (move.tracks and index % _STRIDE == 0):
                canvas.paint(marks(move.cast(frame)))
                error = decoded.to_ndarray()[: decoded.height] - (16 + canvas.pixels[..., :3] @ _LUMA)
                values.append(float(10 * np.log10(255**2 / np.mean(error**2))))
    return values


if __name__ == "__main__":
    question, work = sys.argv[1], json.loads(sys.argv[2])
    asked = Lecture.load("prml").vary(dict(work["settings"])).only(*filter(None, [work["scene"]]))
    print(json.dumps(globals()[question](asked, work["quality"])))
