"""The MP4, decoded: its format, its length, its pauses and its likeness to what was drawn."""

import struct
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from pathlib import Path

import av
import numpy as np
import pytest
from av.video.reformatter import VideoReformatter

from seqbayes import Lecture, plan
from seqbayes.paint.geometry import FRAME, Box
from seqbayes.paint.mark import Color, Mark
from seqbayes.paint.raster.canvas import Canvas
from seqbayes.paint.shapes import Plate
from seqbayes.resources import ASSETS, names
from seqbayes.stage.film import write_film
from seqbayes.store import Store
from seqbayes.story.beat import Move, Quality
from seqbayes.video import h264
from seqbayes.video.chunk import Chunk, chunks
from seqbayes.video.easel import Easel
from seqbayes.video.encode import encode
from seqbayes.video.encoded_film import EncodedFilm
from seqbayes.video.pool import Pool
from seqbayes.visuals.group import Figure
from seqbayes.visuals.tween import smooth
from seqbayes.visuals.visual import marks

SMALL = Quality(320, 180, 4)
BT709 = np.array([0.2126, 0.7152, 0.0722])


def update(quality, changes=None, repeats=1):
    short = {"data.n": 2, "pacing.slow": 1} | (changes or {})
    return write_film(Lecture.load("prml").only(*["update"] * repeats).vary(short), quality)


def planes(frame):
    """Y, Cb and Cr."""
    return [np.frombuffer(p, np.uint8).reshape(-1, p.line_size)[: p.height, : p.width].copy() for p in frame.planes]


def decode(packets):
    """The planes of each frame, from a decoder that tolerates nothing."""
    codec = av.CodecContext.create("h264", "r")
    codec.options, codec.thread_count = {"err_detect": "bitstream+buffer+explode"}, 1
    level = av.logging.get_level()
    av.logging.set_level(av.logging.DEBUG)  # a gap in the frame counter is concealed, and told only at this level
    try:
        with av.logging.Capture() as log:
            frames = [frame for packet in (*map(av.Packet, packets), None) for frame in codec.decode(packet)]
    finally:
        av.logging.set_level(level)
    assert not [text for severity, _, text in log if severity <= av.logging.WARNING or "gap" in text]
    assert len(frames) == len(packets) and not any(frame.is_corrupt for frame in frames)
    return [planes(frame) for frame in frames]


def psnr(luma, cast, canvas):
    """Against the limited-range BT.709 luma of what is drawn."""
    canvas.paint(marks(cast))
    exact = 16 + canvas.pixels[..., :3] @ (219 / 255 * BT709).astype(np.float32)
    return 10 * np.log10(255**2 / np.mean((luma - exact) ** 2))


@pytest.fixture(scope="module")
def rendered(tmp_path_factory):
    folder = tmp_path_factory.mktemp("video")
    encoded = EncodedFilm(update(SMALL, repeats=2), Store(folder))
    with Pool(2) as pool:
        encoded.render(pool)
    encoded.write_video(encoded.manifest.beats, folder / "film.mp4")
    return encoded, folder / "film.mp4"


def test_the_mp4_is_the_kind_that_plays_everywhere(rendered):
    with av.open(rendered[1]) as container:
        (stream,) = container.streams.video
        codec = stream.codec_context
        assert (codec.name, codec.profile, codec.pix_fmt) == ("h264", "High", "yuv420p")
        assert (codec.width, codec.height, stream.average_rate) == SMALL
        frame = next(container.decode(stream))
        # In ITU-T H.273, 1 means BT.709 and 13 sRGB; to FFmpeg a range of 1 is the limited one.
        assert (codec.color_primaries, codec.color_trc, frame.colorspace, frame.color_range) == (1, 13, 1, 1)


def test_chroma_is_tagged_as_centred_where_the_converter_puts_it(rendered):
    """The position is read from the stream's parameter set by FFmpeg's own tracer."""
    chroma = []
    for column in (30, 31):  # as Manim's frames are converted, and as ours are painted
        rgba, easel = np.zeros((1080, 1920, 4), np.uint8), Easel(1920, 1080)
        rgba[:, column, 2] = 255
        easel.paint([Mark(Plate(FRAME), Color(0, 0, 0)), Mark(Plate(Box(column, 0, column + 1, 1080)), Color(0, 0, 1))])
        chroma += [
            h264.planes(frame)[1][8].tolist() for frame in (h264.from_rgba(rgba, VideoReformatter()), easel.frame)
        ]
    assert all(row == chroma[0] != [128] * 960 for row in chroma)  # both pixels of a block count alike
    av.logging.set_level(av.logging.INFO)
    try:
        with av.open(rendered[1]) as container, av.logging.Capture() as log:
            av.BitStreamFilterContext("trace_headers", container.streams.video[0])
    finally:
        av.logging.set_level(None)
    positions = [text.split()[-1] for _, _, text in log if "chroma_sample_loc_type" in text]
    assert positions == ["1", "1"]  # H.264 figure E-1: midway between the four luma samples


def test_the_index_comes_before_the_video(rendered):
    data, boxes, start = rendered[1].read_bytes(), [], 0
    while start < len(data):
        size, name = struct.unpack_from(">I4s", data, start)
        boxes.append(name)
        start += size
    assert boxes.index(b"moov") < boxes.index(b"mdat")


def test_it_has_the_manifests_frames_at_a_constant_rate_and_a_chapter_for_each_scene(rendered):
    encoded, path = rendered
    beats = encoded.manifest.beats
    starts = list(accumulate((beat.frames for beat in beats), initial=0))
    with av.open(path) as container:
        frames = [(frame.pts * frame.time_base, frame.key_frame) for frame in container.decode(video=0)]
        chapters = [
            (c["start"] * c["time_base"], c["end"] * c["time_base"], c["metadata"]["title"])
            for c in container.chapters()
        ]
    assert [time for time, _ in frames] == [Fraction(n, SMALL.fps) for n in range(starts[-1])]
    assert all(frames[start][1] for start in starts[:-1])
    second, end = (Fraction(starts[k], SMALL.fps) for k in ([beat.id for beat in beats].index("update2.open"), -1))
    assert chapters == [(0, second, beats[0].chapter), (second, end, beats[0].chapter)]


def test_a_beat_alone_equals_the_same_beat_in_the_film(rendered):
    """The film came from two workers; here one process encodes the beats, the last first."""
    encoded, path = rendered
    beats = [beat for beat in encoded.film.beats if beat.scene == "update2"]
    with av.open(path) as container:
        film = [planes(frame) for frame in container.decode(video=0)]
    for beat in reversed(beats):
        alone = decode([packet for chunk in chunks(beat, SMALL) for packet in encode(chunk)])
        film, there = film[: -beat.frames], film[-beat.frames :]
        assert all(map(same, alone, there, strict=True)), beat.id


def same(a, b):
    return all(map(np.array_equal, a, b, strict=True))


def lasting(move, frames, backwards=False):
    shares = smooth(np.arange(1, frames + 1) / frames)
    tracks = tuple(track._replace(shares=1 - shares if backwards else shares) for track in move.tracks)
    return Move(move.before, frames, tracks)


@pytest.fixture(scope="module")
def morph():
    move = max((move for move in update(SMALL).beat("posterior-1").moves if move.tracks), key=lambda move: move.frames)
    return lasting(move, 3), lasting(move, 3, backwards=True)


def played(*moves):
    return decode(encode(Chunk(SMALL, tuple((move, 0, move.frames) for move in moves))))


@pytest.mark.parametrize("length", [*range(1, 18), 32, 300])
def test_a_closing_pause_repeats_the_last_frame_exactly(morph, length):
    forth = lasting(morph[0], 2 + length % 5)
    frames = played(forth, Move(forth.after, length))
    assert len(frames) == forth.frames + length
    assert all(same(frame, frames[forth.frames - 1]) for frame in frames[forth.frames :])


@pytest.mark.parametrize("length", [1, 15, *range(16, 33), 300])
def test_a_pause_within_a_piece_stands_still_and_the_motion_after_it_is_unharmed(morph, length):
    forth, back = morph
    frames, canvas = played(forth, Move(forth.after, length), back, Move(back.after, 21), forth), Canvas(*SMALL[:2])
    unpaused = played(forth, back, forth)
    assert len(frames) == 30 + length
    # Short of a whole turn of the frame counter the encoder is run, and may sharpen the picture; the rest is reused.
    reused = frames[2 + length % 16 : 3 + length]
    assert all(same(frame, reused[0]) for frame in reused)
    pairs = [(frame, 2, forth.after) for frame in frames[3 : 3 + length % 16]]
    pairs += [(frames[3 + length + i], 3 + i, back.cast(i)) for i in range(3)]
    pairs += [(frames[i - 3], 6 + i, forth.cast(i)) for i in range(3)]
    for frame, twin, cast in pairs:
        assert psnr(frame[0], cast, canvas) > psnr(unpaused[twin][0], cast, canvas) - 1


@pytest.mark.parametrize("theme", names(ASSETS / "themes"))
def test_theme_colours_survive_encoding(theme):
    colors = [Color.parse(code) for code in Lecture.load("prml").vary({"theme": theme}).problem.colors.values()]
    step = FRAME.width / len(colors)
    bars = [Figure(shape=Plate(Box(i * step, 0, (i + 1) * step, FRAME.height)), color=c) for i, c in enumerate(colors)]
    frames = played(
        Move(tuple(bars), 1), Move(tuple(replace(bar, color=colors[i - 1]) for i, bar in enumerate(bars)), 1)
    )
    for shift, frame in enumerate(frames):  # a key frame, then a predicted one
        for i in range(len(colors)):
            y, cb, cr = (float(p[len(p) // 2, int((i + 0.5) / len(colors) * p.shape[1])]) for p in frame)
            luma = (y - 16) / 219
            red, blue = luma + 2 * (1 - BT709[0]) * (cr - 128) / 224, luma + 2 * (1 - BT709[2]) * (cb - 128) / 224
            green = (luma - BT709[0] * red - BT709[2] * blue) / BT709[1]
            assert np.clip([red, green, blue], 0, 1) == pytest.approx(colors[i - shift], abs=3 / 255)


@pytest.mark.parametrize("changes", [{}, {"model.basis": "gaussian"}, {"theme": "light"}], ids=str)
def test_luma_psnr_is_44_db_at_full_size_while_everything_moves(changes):
    quality = Quality(1920, 1080, 60)
    moves = update(quality, changes).beat("posterior-1").moves
    move = max((move for move in moves if move.tracks), key=lambda move: move.frames)
    start, canvas = move.frames // 3, Canvas(*quality[:2])
    frames = decode(encode(Chunk(quality, ((move, start, start + 16),))))
    assert min(psnr(frames[i][0], move.cast(start + i), canvas) for i in range(0, 16, 3)) >= 44


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_what_is_painted_for_the_encoder_is_the_picture_as_ffmpeg_converts_it(theme):
    """With a logo, and the dissolve after a skip, which have colours of their own."""
    logo = Path(__file__).parents[1] / "docs/example/crest.svg"
    changes = {"theme": theme, "logo": logo, "beats.update.open.skip": True, "pacing.speed": 20}
    beats = plan(Lecture.load("prml").only("title", "update").vary(changes), "l").beats
    canvas, easel = Canvas(854, 480), Easel(854, 480)
    for beat in beats[:24]:
        for frame in (0, -1):
            canvas.paint(drawn := marks(beat.cast(frame)))
            easel.paint(drawn)
            for ours, theirs in zip(
                h264.planes(easel.frame), h264.planes(h264.from_rgba(canvas.pixels, VideoReformatter())), strict=True
            ):
                error = ours.astype(int) - theirs
                assert np.abs(error).max() <= 4 and np.mean(error**2) < 1
