"""The words for the ear, and their timing against the picture. No engine is needed for these."""

import re
from itertools import groupby

import numpy as np
import pytest
from random_lectures import random_lecture

from seqbayes import Lecture
from seqbayes.resources import ASSETS, SCENES, names
from seqbayes.stage.film import write_film
from seqbayes.story.beat import Quality
from seqbayes.story.speech import Delivery, Sound
from seqbayes.wording.aloud import Aloud
from seqbayes.wording.language import wording
from seqbayes.wording.script import marked

TINY = Quality(96, 54, 20)
PRML = Lecture.load("prml").vary({"narrate": True})


class Metronome:
    """A speaker of so many characters a second."""

    def __init__(self, rate=16):
        self.rate, self.sentences = rate, []

    def has_voice(self, settings):
        return True

    def speak(self, sentence, settings):
        self.sentences.append(sentence)
        return Sound(len(sentence) / self.rate)


def narrated(lecture, rate=16, only=None):
    return write_film(lecture, TINY, only, speaker=Metronome(rate))


def motions(beat):
    """When each starts and ends."""
    ends = np.cumsum([move.frames for move in beat.moves]) / TINY.fps
    return [(end - move.frames / TINY.fps, end) for move, end in zip(beat.moves, ends, strict=True) if move.tracks]


def when(beat, words, rate=16):
    return next(line.start + line.text.index(words) / rate for line in beat.speech.lines if words in line.text)


@pytest.mark.parametrize(
    ("written", "english", "japanese"),
    [
        ("-0.3", "minus zero point three", "マイナス0.3"),
        ("0.050", "zero point zero five", "0.05"),
        ("100.0", "one hundred", "100"),
        ("1204", "one thousand two hundred and four", "1204"),
        ("3.8 ± 0.4", "three point eight plus or minus zero point four", "3.8 プラスマイナス 0.4"),
        ("2×10⁻⁵", "two times ten to the power minus five", "2かける10のマイナス5乗"),
        ("1.2e-5", "one point two times ten to the power minus five", "1.2かける10のマイナス5乗"),
        ("10²", "ten to the power two", "10の2乗"),
        ("S_{N+1}", "S N plus one", "SNプラス1"),
        ("θ₁₂", "theta twelve", "シータ12"),
        ("t₁:₂", "t one to two", "t1から2"),
        ("θᵀφ(x)", "theta transpose phi of x", "シータ転置ファイx"),
        ("1/β", "one over beta", "ベータぶんの1"),
        ("σ⁻²", "one over sigma squared", "シグマの2乗ぶんの1"),
        ("√β", "the square root of beta", "ルートベータ"),
        ("1958-03-01", "March first, nineteen fifty-eight", "1958年3月1日"),
    ],
)
def test_symbols_and_numbers_are_said_as_people_say_them(written, english, japanese):
    assert [Aloud(wording(language)).value(written) for language in ("en", "ja")] == [english, japanese]


@pytest.mark.parametrize(
    ("typed", "given"),
    [
        ("If α ≤ 2, then x² = -4.", "If alpha is at most 2, then x squared equals minus 4."),
        ("A well-known 50% (or so).", "A well-known 50 percent, or so."),
        ("[[h@loU]] <speak/> 🙂 “ω”", "h at loU is less than speak is greater than omega"),
    ],
)
def test_a_lecturers_own_signs_are_words_too_and_never_instructions(typed, given):
    assert Aloud(wording("en")).for_voice(typed) == given


@pytest.mark.parametrize("seed", range(16))
def test_no_raw_symbol_reaches_the_engine_and_no_sentence_crosses_a_beats_end(seed):
    lecture = random_lecture(seed).vary({"narrate": True, "pacing.speed": (1, 0.5, 100)[seed % 3]})
    film = write_film(lecture, Quality(96, 54, 4), speaker=(speaker := Metronome()))
    aloud = Aloud(wording(film.language))
    assert len(speaker.sentences) > 50
    for sentence in speaker.sentences:
        assert re.fullmatch("[A-Za-z0-9 .,;:?!'、。々ぁ-ヿ一-龥-]+", aloud.for_voice(sentence)), sentence
    for beat in film.beats:
        times = [time for line in beat.speech.lines for time in line[1:]]
        assert np.diff([0, *times, beat.frames / 4]).min() > 0.1, beat.id
        if film.language == "en" and beat.id not in ("title.open", "slide.open", "update.answer"):  # her own text
            assert re.fullmatch("[A-Za-z .,:?’“”-]*", beat.script), beat.script


@pytest.mark.parametrize("language", names(ASSETS / "wording"))
def test_every_caption_has_speech_under_the_same_condition_and_every_cue_a_motion(language):
    speech, english = wording(language)["speech"], wording("en")["speech"]
    assert speech.keys() >= wording(language)["captions"].keys()
    sources = [*SCENES.glob("*.py"), *(SCENES.parent / "seqbayes/passages").glob("*.py")]
    code = "".join(path.read_text(encoding="utf-8") for path in sources)
    for key, text in speech.items():
        cues = re.findall(r"<([\w-]+)>", text)
        assert cues == re.findall(r"<([\w-]+)>", english[key]), key
        assert all(f'"{cue}"' in code for cue in cues if cue != "think"), key


def test_the_numbers_and_the_notation_are_the_lectures_own():
    notation = {"target": "y", "weights": "theta", "noise": "sigma"}
    film = narrated(PRML.vary({"notation": notation, "data.noise_sd": 0.5, "model.alpha": 16}), only="update")
    assert "is zero point five" in film.beat("sigma").script
    assert "one over sigma squared, and here that is four." in film.beat("sigma").script
    assert "zero point two five in every direction" in film.beat("radius").script
    assert "theta transpose phi of x" in film.beat("features").script
    assert not re.search(r"\b(beta|w|t)\b", " ".join(beat.script for beat in film.beats))


def test_units_are_said_in_full():
    film = narrated(PRML.vary({"view.x_unit": "s", "view.t_unit": "ft"}), only="update")
    assert film.beat("answer").script.endswith(" feet per second.")
    assert film.beat("answer").caption.endswith(" ft per s.")


@pytest.mark.parametrize(("rate", "speed"), [(16, 1), (8, 1), (32, 1), (16, 0.5), (16, 3)])
def test_a_motion_starts_on_the_word_that_names_it_at_any_speed_of_either(rate, speed):
    film = narrated(PRML.vary({"pacing.speed": speed}), rate, "update")
    for beat, words, seconds in [
        ("band-1", "widens", 1.6),
        ("track", "Turn one", 3.0),
        ("track", "All of", 1.1),
        ("posterior-1", "Multiply by", 3.0),
    ]:
        start = next(a for a, b in motions(film.beat(beat)) if abs(b - a - seconds / speed) < 0.04)
        assert start == pytest.approx(when(film.beat(beat), words, rate), abs=0.03), beat


def test_nothing_moves_for_long_in_silence_and_a_brisk_run_is_one_sentence():
    for lecture in (PRML, PRML.vary({"pacing.brisk": 15}), Lecture.load("priors").vary({"narrate": True})):
        film, moving = narrated(lecture), []
        for beat in film.beats:
            times = np.arange(beat.frames) / TINY.fps
            spoken = np.any([(a <= times) & (times <= b) for _, a, b in beat.speech.lines] or [times < 0], axis=0)
            moves = np.repeat([bool(move.tracks) for move in beat.moves], [move.frames for move in beat.moves])
            moving += zip(spoken, moves, strict=True)
        silences = (sum(moves for _, moves in run) for spoken, run in groupby(moving, lambda f: f[0]) if not spoken)
        assert max(silences) / TINY.fps < 6
    film = narrated(PRML.only("update").vary({"data.n": 5, "view.weight_range": [-1, 1]}))
    assert [len(film.beat(f"observe-{n}").speech.lines) for n in (3, 4, 5)] == [1, 0, 0]


def test_a_question_leaves_time_to_think_which_the_pacing_scales():
    def thinking(changes):
        beat = narrated(PRML.vary(changes), only="update.arrive-1").beat("arrive-1")
        return beat.frames / TINY.fps - beat.speech.lines[-1].end

    assert thinking({}) > 2 > thinking({"pacing.speed": 2}) > 1 > thinking({"pacing.hold": 0})


def test_captions_are_drawn_only_on_request_and_the_pictures_are_those_of_the_silent_film():
    silent, spoken, both = (
        narrated(PRML.vary(changes), only="question") for changes in ({"narrate": False}, {}, {"view.captions": True})
    )
    assert [beat.id for beat in silent.beats] == [beat.id for beat in spoken.beats]
    for beats in list(zip(silent.beats, spoken.beats, both.beats, strict=True))[1:]:
        with_caption, without, asked = ([type(visual) for visual in beat.cast(-1)] for beat in beats)
        assert with_caption == asked and with_caption[:-1] == without
    hidden = narrated(PRML.vary({"narrate": False, "view.captions": False}), only="question").beat("land")
    assert len(hidden.cast(-1)) == len(spoken.beat("land").cast(-1)) and hidden.speech is None and hidden.caption


def test_motions_spread_over_a_lecturers_own_words_which_stay_as_typed():
    say = "First <pivot> {x} e.g. this. " + "Then much more follows here. " * 14
    beat = narrated(PRML.vary({"beats": {"update.track": {"say": say}}}), only="update").beat("track")
    assert beat.script == say.strip() and len(beat.speech.lines) == 15
    starts = np.array([start for start, _ in motions(beat)]) / beat.speech.lines[-1].end
    assert starts[0] < 0.05 and 0.2 < starts[-2] < 0.4 and 0.55 < starts[-1] < 0.8


def test_an_id_overrides_a_pattern_and_false_silences():
    beats = {"update.band-2": {"say": "Two."}, "update.band": {"say": "Band."}, "up*": {"say": False}}
    film = narrated(
        PRML.only("update").vary({"beats": beats | {"*.nothing": {"say": "?"}, "update.[a-z]*": {"say": "?"}}})
    )
    assert {beat.id: beat.script for beat in film.beats if beat.script} == {
        "update.band-1": "Band.",
        "update.band-2": "Two.",
    }
    assert "no beat *.nothing, update.[a-z]*" in film.messages[0]


def test_a_sentence_that_has_started_a_motion_stays_where_it_is():
    script = marked("<a>One and <b>two. <c>Three.", str)
    delivery = Delivery([(Sound(3.0), (sentence,)) for sentence in script], PRML.problem.settings.pacing)
    assert [delivery.cue(name, now) for name, now in (("a", 1.0), ("b", 9.0), ("c", 10.0))] == [0, 0, 0]
    assert [line.start for line in delivery.speech().lines] == pytest.approx([1.0, 10.0])
