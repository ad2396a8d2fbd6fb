"""Narrated films, with the real voices on a few sentences. The English one is downloaded on first use."""

import json
import os
import shutil
import socket
import sys
from pathlib import Path
from zipfile import ZipFile

import av
import numpy as np
import pytest
from hearing import RATE, heard, is_silent_film, loudness, sound_of, subtitles
from running import COMMAND, chunks, run
from test_vector import text_of

import seqbayes
from seqbayes import Lecture, LectureError
from seqbayes.sound import voices
from seqbayes.sound.piper import Piper

NAME = "en_US-ljspeech-medium"
QUESTION = Lecture.load("prml").only("question").vary({"narrate": True, "view.curves": 3})
SHORT = ["render", "prml", "--scene", "title", "-q", "l", "--narrate", "-o", "out"]


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    return seqbayes.render(QUESTION, tmp_path_factory.mktemp("film"), to="clips,pptx", quality="l").video.parent


def manifest(folder):
    return json.loads(Path(folder, "manifest.json").read_text(encoding="utf-8"))


def test_sound_is_heard_just_where_the_subtitles_say_and_never_across_a_beats_end(film):
    sound, cues, beats = sound_of(film / "lecture.mp4"), subtitles(film), manifest(film)["beats"]
    times, ends = heard(sound), np.cumsum([0, *(beat["frames"] for beat in beats)]) / 15
    for beat, start, end in zip(beats, ends, ends[1:], strict=False):
        own = [cue for cue in cues if cue[0].startswith(f"{beat['id']}/")]
        assert " ".join(cue[3] for cue in own) == beat["speech"] != beat["caption"]
        assert start + 0.05 < own[0][1] and own[-1][2] < end - 0.05
    within = [times[(start - 0.04 < times) & (times < end + 0.04)] for _, start, end, _ in cues]
    assert sum(map(len, within)) == len(times)
    for (_, start, end, _), inside in zip(cues, within, strict=True):
        assert [inside[0], inside[-1]] == pytest.approx([start, end], abs=0.06)


def test_the_film_and_each_clip_are_at_minus_16_lufs_with_no_clipping_and_silent_joins(film):
    videos = [(film / name).read_bytes() for name in ("lecture.mp4", *(b["clip"] for b in manifest(film)["beats"]))]
    with ZipFile(film / "lecture.pptx") as deck:
        videos += [deck.read(name) for name in deck.namelist() if name.endswith(".mp4")]
    assert len(videos) == 1 + 7 + 4
    for sound in map(sound_of, videos):
        assert loudness(sound) == pytest.approx(-16, abs=0.5)
        assert np.abs(sound).max() < 0.95
        assert np.abs(sound[[*range(RATE // 25), *range(-RATE // 25, 0)]]).max() < 1e-4


def test_the_script_is_written_to_read_from_and_goes_with_the_sound(film, tmp_path):
    text = (film / "script.txt").read_text(encoding="utf-8")
    assert all(f"[{beat['id']}]\n{beat['speech']}\n" in text for beat in manifest(film)["beats"])
    assert NAME in text
    shutil.copytree(film, folder := tmp_path / "copy")
    silent = seqbayes.render(QUESTION.only("title"), folder, quality="l", narrate=False)
    assert is_silent_film(silent.video) and not (folder / "script.txt").exists()
    assert manifest(folder)["beats"][0]["speech"] == ""


def test_changing_one_sentence_speaks_only_that_and_redraws_only_its_beat(film, tmp_path, monkeypatch):
    said, say = [], Piper.say
    monkeypatch.setattr(Piper, "say", lambda voice, text, speed: said.append(text) or say(voice, text, speed))
    again = seqbayes.render(QUESTION, tmp_path, quality="l")
    assert (said, again.redrawn) == ([], ()) and again.video.read_bytes() == (film / "lecture.mp4").read_bytes()
    words = "So what will we measure over here? And with β = 25, how sure may we be of that, all things considered?"
    changed = seqbayes.render(QUESTION.vary({"beats.question.ask.say": words}), tmp_path, quality="l")
    assert said == ["And with bayta equals 25, how sure may we be of that, all things considered?"]
    assert changed.redrawn == ("question.ask",)


@pytest.mark.parametrize(
    ("name", "language", "texts"), [(NAME, "en", ("One.", "Two.")), ("mei", "ja", ("一。", "二。"))]
)
def test_a_sentence_sounds_the_same_whatever_was_said_before(name, language, texts):
    voice = voices.find_voice(name, language)
    first, other, again = (voice.say(text, 1.0).samples for text in (*texts, texts[0]))
    assert np.array_equal(first, again) and not np.array_equal(first, other)
    assert voice.say(" , ", 1.0) is None


def test_another_process_with_no_cache_makes_the_same_file(cli):
    cli(*SHORT)
    assert run(*COMMAND, *SHORT[:-1], "other", "--no-cache", "--jobs", "1").returncode == 0
    assert Path("out/lecture.mp4").read_bytes() == Path("other/lecture.mp4").read_bytes()


@pytest.mark.parametrize(
    ("name", "language", "before", "after"),
    [
        (NAME, "en", "Now wait for the next word, ", "because here it is."),
        ("mei", "ja", "ここで少し待って、", "次に進みます。"),
    ],
)
def test_the_time_of_a_word_after_a_comma_is_where_the_pause_ends(name, language, before, after):
    samples, rate, clock = voices.find_voice(name, language).say(before + after, 1.0)
    level = np.convolve(np.abs(samples), np.ones(rate // 10), "same")
    middle = slice(len(level) // 4, 3 * len(level) // 4)
    pause = (middle.start + np.argmin(level[middle])) / rate
    assert -0.05 < dict(clock)[len(before)] - pause < 0.3


def test_voice_speed_changes_the_speech_and_pacing_the_rest():
    def seconds(changes):
        beats = seqbayes.plan(QUESTION.vary(changes), "l").beats
        speech = sum(line.end - line.start for beat in beats for line in beat.speech.lines)
        return speech, sum(beat.frames for beat in beats) / 15

    usual, voice, pacing = seconds({}), seconds({"voice.speed": 1.5}), seconds({"pacing.speed": 3})
    assert voice[0] < 0.8 * usual[0] and voice[1] < usual[1] - 5
    assert pacing[0] == pytest.approx(usual[0]) and pacing[0] < pacing[1] < usual[1] - 5


def test_japanese_is_spoken_and_its_voice_credited(cli):
    cli(*SHORT, "--set", "language=ja")
    assert loudness(sound_of("out/lecture.mp4")) == pytest.approx(-16, abs=0.5)
    assert [cue[3] for cue in subtitles("out")] == ["逐次ベイズ学習。", "ベイズ線形回帰を、観測1点ずつ。"]
    with av.open("out/lecture.mp4") as file:
        assert "Nagoya Institute of Technology" in file.metadata["comment"]


def test_a_voice_in_a_folder_beside_the_lecture_is_the_same_voice(cli):
    cli(*SHORT)
    model = voices._from_hub(NAME)
    (folder := Path("course/my voice")).mkdir(parents=True)
    for name in (model.name, f"{model.name}.json"):
        shutil.copy(model.with_name(name), folder)
    Path("course/week.toml").write_text(
        'seed = 613\nnarrate = true\nvoice.name = "my voice"\n[[scene]]\nname = "title"'
    )
    cli("render", "course/week.toml", "-q", "l", "-o", "own")
    assert np.array_equal(sound_of("own/lecture.mp4"), sound_of("out/lecture.mp4"))
    (folder / model.name).write_text("not a model")
    assert f"{model.name} is damaged" in cli("render", "course/week.toml", status=2)


OWN = """
from seqbayes.stage.scene import LectureScene

class Drawn(LectureScene):
    def construct(self):
        self.add(Square())
        self.beat("first")
        self.play(FadeIn(Dot(radius=2, color=RED)), run_time=0.2, cue="red")
        self.beat("second")
        self.wait(0.1)

class Stock(Scene):
    def construct(self):
        self.next_section("first")
        self.play(FadeIn(Square()), run_time=0.2)
        self.next_section("second")
        self.wait(0.1)
"""
SAYING = {
    "narrate": True,
    "beats": {"own.first": {"say": "Wait for a moment. Red is the colour."}},
    "captions": {"own.second": "A caption is spoken."},
}


@pytest.mark.parametrize("name", ["Drawn", "Stock"])
def test_a_scene_that_manim_draws_waits_for_its_words(own, name):
    video = seqbayes.render(own(OWN).only(f"own.py:{name}").vary(SAYING), "out", quality="l").video
    cues, first = subtitles("out"), manifest("out")["beats"][0]["frames"] / 15
    assert [cue[3] for cue in cues] == ["Wait for a moment.", "Red is the colour.", "A caption is spoken."]
    assert cues[1][2] < first < cues[2][1] and heard(sound_of(video))[-1] == pytest.approx(cues[2][2], abs=0.06)
    if name == "Drawn":
        with av.open(str(video)) as file:
            red = [frame.to_ndarray(format="rgb24")[240, 427, 0] > 60 for frame in file.decode(video=0)]
        assert red.index(True) / 15 == pytest.approx(cues[1][1], abs=0.1)


def test_plain_manim_speaks_too(own, tmp_path):
    own(OWN)
    Path("lecture.toml").write_text('narrate = true\n[beats]\n"own.*" = { say = "Wait for a moment. Red." }')
    done = run(
        sys.executable,
        "-m",
        "manim",
        "--silent",
        "-ql",
        "--media_dir",
        tmp_path / "media",
        "-o",
        Path("plain.mp4").absolute(),
        "own.py",
        "Drawn",
    )
    assert done.returncode == 0, done.stderr
    ours = seqbayes.render(Lecture.load().only("own.py:Drawn"), quality="l").video
    with av.open("plain.mp4") as file:
        frames, sound = file.streams.video[0].frames, np.hstack([f.to_ndarray() for f in file.decode(audio=0)]).T
    assert frames == sum(beat["frames"] for beat in manifest(ours.parent)["beats"])
    assert heard(sound, 0.05)[[0, -1]] == pytest.approx(heard(sound_of(ours), 0.05)[[0, -1]], abs=0.05)


def test_words_that_the_voice_cannot_say_are_named():
    film = seqbayes.plan(QUESTION.only("title").vary({"title": "逐次学習"}), "l")
    assert film.messages == ('The voice cannot say "逐次学習.", so that is left out.',)
    assert [line.text[:8] for line in film.beats[0].speech.lines] == ["Bayesian"]


def test_the_pages_of_a_pdf_keep_their_captions(tmp_path):
    def pages(narrate):
        seqbayes.render(QUESTION, tmp_path, to="pdf", quality="l", narrate=narrate)
        return text_of(tmp_path / "lecture.pdf")

    captions = [beat.caption.split()[0] for beat in seqbayes.plan(QUESTION, "l").beats if beat.caption]
    assert (found := pages(True)) == pages(False) and captions and all(word in "".join(found) for word in captions)


def test_a_still_speaks_nothing(desk):
    seqbayes.still(QUESTION, "question.land", quality="l")
    assert chunks() == []


@pytest.mark.parametrize(
    ("setting", "advice"),
    [
        ("voice.name=nowhere", "there is no folder"),
        ("voice.name=.", "holds no voices"),
        ("voice.name=en_US-ljspech-medium", f'Did you mean "{NAME}"?'),
        ("voice.name=mei", 'cannot speak the language "en"'),
        ("voice.speed=3", "voice.speed must be a number from 0.5 to 2"),
    ],
)
def test_a_voice_that_cannot_be_had_is_one_line_before_any_rendering(cli, setting, advice):
    message = cli(*SHORT, "--set", setting, status=2)
    assert advice in message and message.count("\n") == 1 and not chunks() and not Path("out").exists()


@pytest.mark.parametrize(
    ("module", "language", "extra"), [("piper_tts", "en", "voice"), ("pyopenjtalk", "ja", "voice-ja")]
)
def test_a_missing_extra_is_one_line_before_any_rendering(cli, monkeypatch, module, language, extra):
    monkeypatch.setitem(sys.modules, module, None)
    message = cli(*SHORT, "--set", f"language={language}", status=2)
    assert f"pip install '.[{extra}]'" in message and message.count("\n") == 1 and not chunks()


def test_the_network_is_needed_once_and_its_absence_is_one_line(desk):
    voices._from_hub(NAME)
    with socket.socket() as ours:  # bound and not listening, so every connection is refused
        ours.bind(("127.0.0.1", 0))
        offline = os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{ours.getsockname()[1]}", "NO_PROXY": "127.0.0.1"}
        never = run(*COMMAND, *SHORT, env=offline | {"HF_HUB_CACHE": str(desk / "hub")})
        assert never.returncode == 2 and never.stderr.count("\n") == 1 and not chunks()
        assert "Connect to the network, or set voice.name to a folder" in never.stderr
        assert run(*COMMAND, *SHORT, env=offline).returncode == 0
        assert f'Did you mean "{NAME}"?' in run(*COMMAND, *SHORT, "--set", f"voice.name={NAME}x", env=offline).stderr


def test_a_download_reports_its_progress_and_mends_a_damaged_copy(desk):
    hub = os.environ | {"HF_HUB_CACHE": str(desk / "hub")}
    assert f"downloading the voice {NAME}: 50% of 64 MB" in run(*COMMAND, *SHORT, env=hub).stderr
    (model,) = desk.glob("hub/*/snapshots/**/*.onnx")
    model.write_bytes(model.read_bytes()[:-1])
    again = run(*COMMAND, *SHORT, "-o", "elsewhere", env=hub)
    assert again.returncode == 0 and "100% of 64 MB" in again.stderr


def test_a_download_with_the_wrong_checksum_is_refused(tmp_path, monkeypatch):
    (tmp_path / "voices.json").write_text(json.dumps({NAME: {"files": {"a.onnx": {"md5_digest": "0" * 32}}}}))
    (tmp_path / "a.onnx").write_text("something else")
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda repository, file, **_: tmp_path / file)
    with pytest.raises(LectureError, match="checksum is wrong"):
        voices.find_voice(NAME, "en")
