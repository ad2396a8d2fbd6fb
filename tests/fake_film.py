"""A small rendered lecture for the exporters' tests: a block crosses a flat background, then rests."""

import io
from dataclasses import replace

import av
import numpy as np
from PIL import Image, ImageDraw

from seqbayes.export.manifest import Entry, Manifest
from seqbayes.wording.language import wording

BACKGROUND = (16, 20, 40)
GREEN = (0, 158, 115)
NASTY = '</script><!-- <b>&amp; "o\'brien" --> (講義) \\ $title\x0b\n\nend'

MANIFEST = Manifest(
    title="A lecture",
    language="en",
    background="#101428",
    fps=15,
    width=320,
    height=180,
    beats=(
        Entry("update.prior", "update", "Learning", 10, "The prior", "Point at the cloud.", True),
        Entry("update.point", "update", "Learning", 7, "", "", True),
        Entry("update.band", "update", "Learning", 11, "The band", "It is endless.", False),
        Entry("proof.claim", "proof", "The proof", 8, "The claim", "", True, question="Ask: is it so?"),
        Entry("proof.done", "proof", "The proof", 9, "Done", "", True),
    ),
)
LOOP = Entry("update.idle", "update", "Learning", 8, "", "", True)
HOSTILE = {
    "title": NASTY,
    "beats": tuple(replace(beat, chapter=NASTY, caption=NASTY, notes=NASTY, question="") for beat in MANIFEST.beats),
}


class FakeFilm:
    labels = wording("en")["player"]

    def __init__(self, **changes):
        self.manifest = replace(MANIFEST, **changes)

    def draw(self, beat, index):
        """Each beat moves the block one place on in its first 60%, so every resting frame is unlike the others."""
        number = [*self.manifest.beats, *self.manifest.loops].index(beat)
        x = 10 + 40 * (number + min(1, index / (0.6 * beat.frames)))
        image = Image.new("RGB", (self.manifest.width, self.manifest.height), BACKGROUND)
        pen = ImageDraw.Draw(image)
        pen.rectangle((0, 0, 100, 40), fill=GREEN)
        pen.rectangle((x, 80, x + 36, 150), fill="white")
        return image

    def first_frame(self, beat):
        return self.draw(beat, 0)

    def written(self, beat):
        return []

    def description(self, beat):
        return beat.caption

    def last_frame(self, beat, height=None):
        return self.draw(beat, beat.frames - 1)

    def moving(self, beat):
        pictures = [self.draw(beat, index).tobytes() for index in range(beat.frames)]
        return [index for index, picture in enumerate(pictures) if not index or picture != pictures[index - 1]]

    def frames(self, beat, indices, width):
        size = width, round(self.manifest.height * width / self.manifest.width)
        return (np.array(self.draw(beat, index).resize(size).convert("RGBX")) for index in indices)

    def pages(self):
        first, *others = map(self.last_frame, self.manifest.beats)
        first.save(file := io.BytesIO(), "PDF", save_all=True, append_images=others)
        return file.getvalue()

    def write_video(self, beats, path):
        with av.open(str(path), "w", options={"movflags": "+faststart"}) as container:
            options = {"crf": "18", "preset": "veryfast", "threads": "1", "forced-idr": "1"}
            stream = container.add_stream("libx264", rate=self.manifest.fps, options=options)
            codec = stream.codec_context
            codec.width, codec.height, codec.pix_fmt = self.manifest.width, self.manifest.height, "yuv420p"
            codec.colorspace = codec.color_primaries = codec.color_trc = codec.color_range = 1  # limited BT.709
            for beat in beats:
                for index in range(beat.frames):
                    frame = av.VideoFrame.from_image(self.draw(beat, index))
                    frame = frame.reformat(format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG")
                    if index == 0:
                        frame.pict_type = av.video.frame.PictureType.I
                    container.mux(stream.encode(frame))
            container.mux(stream.encode())


def decode(video):
    """The frames of a video file, or of its bytes."""
    with av.open(io.BytesIO(video) if isinstance(video, bytes) else str(video)) as container:
        return [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]


def alike(one, other):
    """Whether two pictures are the same but for compression."""
    difference = np.abs(np.asarray(one, dtype=int) - np.asarray(other, dtype=int)).max(axis=2)
    return (difference > 60).mean() < 0.002 and difference.mean() < 5
