"""GIFs keep time and colour, and fit their limit."""

from dataclasses import replace

import numpy as np
import pytest
from fake_film import BACKGROUND, GREEN, MANIFEST, FakeFilm, alike, decode
from PIL import Image, ImageDraw, ImageSequence

import seqbayes
from seqbayes.errors import RenderError
from seqbayes.export import gif
from seqbayes.export.publish import publish


def timeline(path):
    """Each frame with its start and its delay, in milliseconds."""
    start = 0
    with Image.open(path) as image:
        assert image.info["loop"] == 0
        for frame in ImageSequence.Iterator(image):
            yield start, frame.info["duration"], np.asarray(frame.convert("RGB"))
            start += frame.info["duration"]


@pytest.mark.parametrize("fps", [15, 60])
def test_each_scene_shows_the_right_frame_at_the_right_time_in_flat_colours(tmp_path, fps):
    publish(fake := FakeFilm(fps=fps), ["gif"], tmp_path)
    for scene in ("update", "proof"):
        beats = [beat for beat in MANIFEST.beats if beat.scene == scene]
        film = [fake.draw(beat, index) for beat in beats for index in range(beat.frames)]
        frames = list(timeline(tmp_path / f"{scene}.gif"))
        assert sum(delay for _, delay, _ in frames) == pytest.approx(1000 * len(film) / fps, abs=10)
        assert 2 * len(beats) < len(frames) < len(film)  # it moves, and a pause is one frame
        for start, delay, picture in frames:
            assert delay >= 20  # browsers stretch a shorter one
            assert any(alike(picture, frame) for frame in film[round(start * fps / 1000) :][: 1 + fps // 50])
            assert (picture[4:32, 4:90] == GREEN).all() and (picture[:60, 120:] == BACKGROUND).all()
        assert alike(frames[-1][2], film[-1])


class Curves(FakeFilm):
    """Thin lines swing out and back, so a beat's ends give no hint of how much it costs."""

    def draw(self, beat, index):
        image = Image.new("RGB", (self.manifest.width, self.manifest.height), BACKGROUND)
        swing = np.sin(np.pi * index / (beat.frames - 1))
        for left, right in np.random.default_rng(0).uniform(0, 180, (40, 2)):
            ImageDraw.Draw(image).line((0, left, 320, round(right + swing * (left - 90))), GREEN)
        return image


def test_a_gif_over_the_limit_is_made_coarser_and_no_shorter(tmp_path, monkeypatch):
    film, path = Curves(beats=(replace(MANIFEST.beats[0], frames=30),)), tmp_path / "update.gif"
    publish(film, ["gif"], tmp_path)
    monkeypatch.setattr(gif, "LIMIT", limit := path.stat().st_size // 2)
    publish(film, ["gif"], tmp_path)
    delays = [delay for _, delay, _ in timeline(path)]
    assert path.stat().st_size < limit
    assert sum(delays) == 2000 and len(delays) >= 10

    monkeypatch.setattr(gif, "LIMIT", 100)
    with pytest.raises(RenderError, match="update is too long"):
        publish(film, ["gif"], tmp_path)


def test_a_real_films_gifs_show_its_frames_whether_we_or_manim_drew_them(own):
    code = """
class Own(Scene):
    def construct(self):
        self.play(Square(fill_opacity=1).animate.shift(4 * RIGHT))
        self.wait(1)
"""
    lecture = own(code).only("title", "own.py")
    video = decode((done := seqbayes.render(lecture, quality="l", to="gif")).video)
    start = 0
    for scene in ("title", "own"):
        frames = list(timeline(done.video.with_name(f"{scene}.gif")))
        assert 10 < len(frames) < 35 and frames[-1][1] >= 900  # the closing pause is one frame
        assert all(alike(picture, video[start + round(time * 15 / 1000)]) for time, _, picture in frames)
        start += round(sum(delay for _, delay, _ in frames) * 15 / 1000)
    assert start == len(video)


def test_a_long_scene_is_sampled_by_no_more_stills_than_a_shorter_one(tmp_path):
    class Counting(FakeFilm):
        stills = 0

        def last_frame(self, beat, height=None):
            self.stills += 1
            return super().last_frame(beat)

    counts = []
    for length in (40, 80):
        film = Counting(beats=tuple(replace(MANIFEST.beats[0], id=f"update.{k}", frames=3) for k in range(length)))
        gif.write(film, tmp_path)
        assert sum(delay for _, delay, _ in timeline(tmp_path / "update.gif")) == 200 * length
        counts.append(film.stills)
    assert counts[0] == counts[1]
