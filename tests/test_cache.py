"""The cache never shows a stale frame, and spares whatever a change does not touch."""

import os
import shutil
import sys
from contextlib import nullcontext
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image
from running import OWN, OWN_SCENE, chunks, frames, run, started

import seqbayes
from seqbayes import Lecture
from seqbayes.lecture.settings.keys import fields
from seqbayes.lecture.settings.layers import FILE_OPTIONS
from seqbayes.resources import SCENES, names
from seqbayes.stage.film import write_film
from seqbayes.store import Store
from seqbayes.story.beat import QUALITIES, Quality
from seqbayes.video.chunk import chunks as cut
from seqbayes.video.encode import encode
from seqbayes.video.encoded_film import EncodedFilm
from seqbayes.video.pool import Pool
from seqbayes.video.still import picture

TINY = Quality(96, 54, 2)
SHORT = {"data.n": 2, "pacing.slow": 1, "view.curves": 3}
TABLE = "x,t,u\n2001,1,5\n2002,-99,3\n2004,2,4\n"

# Each setting is changed to the schema's example, or to this where the example would change nothing or not fit.
OTHER = {
    "language": "ja",
    "theme": "light",
    "seed": 1,
    "narrate": True,
    "voice.speed": 1.5,
    "view.captions": False,
    "model.basis": "fourier",
    "model.size": 3,
    "model.alpha": 5.0,
    "model.prior_mean": [0.5, 0.0],
    "model.prior_covariance": [[1.0, 0.5], [0.5, 1.0]],
    "model.prior_units": "scaled",
    "model.noise_sd": 0.3,
    "model.beta": 9.0,
    "model.noise_weight": 9.0,
    "model.standardize": True,
    "data.n": 3,
    "data.noise_sd": 0.0,
    "data.x": "u",
    "data.t": "u",
    "data.where": {"u": [4, 5]},
    "data.row": "b",
    "data.comment": False,
    "data.missing": -99,
    "data.date_format": "%Y",
    "data.x_range": [0.0, 2.0],
    "data.order": "reversed",
    "view.curves": 4,
    "view.band": 2.0,
    "view.proof": "short",
    "view.weights": [1, 0],
    "view.columns": 1,
    "view.proof_from": 0,
    "notation.target": "y",
    "notation.weights": "theta",
    "notation.prior": "tau",
    "view.aspect": "4:3",
    "logo": Path(__file__).parents[1] / "docs" / "example" / "crest.svg",
    "notation.noise": "sigma",
    "notation.equation_numbers": False,
    "pacing.speed": 2.0,
    "pacing.hold": 0.0,
    "pacing.slow": 0,
    "pacing.brisk": 0,
}


@pytest.fixture(scope="module")
def blank(tmp_path_factory):
    (path := tmp_path_factory.mktemp("lecture") / "blank.toml").touch()
    return Lecture.load(path).vary(SHORT)


@pytest.fixture(scope="module")
def every_scene(blank):
    return blank.only(*names(SCENES, ".py"))


@cache
def keyed(lecture):
    film = write_film(lecture, TINY)
    keys = EncodedFilm(film, Store(Path()), idle=True).keys
    return {tuple(keys[beat.id]): beat for beat in (*film.beats, *film.loops)}


@cache
def looks(beat):
    return beat.frames, [picture(beat, frame, TINY).tobytes() for frame in (beat.frames // 3, -1)]


@pytest.mark.parametrize("key", fields())
def test_beats_with_the_same_keys_have_the_same_frames(desk, every_scene, key):
    Path("data.csv").write_text(TABLE)
    base = every_scene.only("update").with_data("data.csv", "x", "t") if key in FILE_OPTIONS else every_scene
    if key == "data.row":
        Path("data.csv").write_text("name,1,2,4\na,1,3,4\nb,2,2,5\n")
        base = base.with_data("data.csv").vary({key: "a"})
    changed = base.vary({key: OTHER.get(key, fields()[key].examples[0])})
    assert changed.problem.settings.model_dump() != base.problem.settings.model_dump(), "add a value to OTHER"
    before, after = keyed(base), keyed(changed)
    assert [after[keys].id for keys in before.keys() & after.keys() if looks(before[keys]) != looks(after[keys])] == []


@pytest.fixture
def render(desk, monkeypatch):
    """Renders tiny films without the wait for workers. Returns the beats drawn and the video's bytes."""

    def render(lecture, **options):
        done = seqbayes.render(lecture, quality="tiny", **options)
        return done.redrawn, done.video.read_bytes()

    monkeypatch.setitem(QUALITIES, "tiny", TINY)
    here = SimpleNamespace(encode=lambda todo: ((key, encode(todo[key])) for key in todo))
    monkeypatch.setattr("seqbayes.api.Pool", lambda jobs: nullcontext(here))
    return render


@pytest.fixture
def quick(blank):
    return blank.only("update").vary({"data.n": 1, "pacing.speed": 4})


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("data.csv", "2001,1", "2001,7"), ("theme.toml", "#ff0000", "#00ff00"), ("lecture.toml", "seed = 0", "seed = 1")],
)
def test_after_a_file_is_edited_warm_equals_cold(render, name, old, new):
    def lecture():
        return Lecture.load().only("update").vary(SHORT | {"data.n": 1, "pacing.speed": 100})

    Path("data.csv").write_text(TABLE)
    Path("theme.toml").write_text('posterior = "#ff0000"')
    Path("lecture.toml").write_text('seed = 0\ntheme = "theme.toml"\ndata.file = "data.csv"')
    _, before = render(lecture())
    saved = Path(name).stat()
    Path(name).write_text(Path(name).read_text().replace(old, new))
    os.utime(name, ns=(saved.st_atime_ns, saved.st_mtime_ns))
    assert before != render(lecture())[1] == render(lecture(), cache=False)[1]


def test_only_the_beats_that_show_a_changed_caption_are_redrawn(render, quick):
    ids, video = render(quick)
    assert render(quick.vary({})) == ((), video)
    redrawn, _ = render(quick.vary({"captions.update.prior": "Before any data"}))
    place = ids.index("update.prior")
    assert redrawn == ids[place : place + 2]  # the next beat opens by fading it out


def test_editing_a_scene_keeps_the_rest_of_the_cache_and_editing_the_drawing_does_not(desk):
    root = Path(seqbayes.__file__).parents[1]
    for source, copy in (("seqbayes", "seqbayes"), ("scenes", "seqbayes/scenes"), ("assets", "seqbayes/assets")):
        shutil.copytree(root / source, copy)
    script = (
        "from seqbayes import Lecture, render\n"
        "lecture = Lecture.load().only('title', 'recap').vary({'pacing.speed': 20})\n"
        "print(*render(lecture, quality='l', jobs=1).redrawn)"
    )

    def redrawn_after(file, old, new):
        Path(file).write_text(Path(file).read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
        return run(sys.executable, "-B", "-c", script).stdout.split()

    assert redrawn_after("seqbayes/scenes/recap.py", "", "") == ["title.open", "recap.summary"]
    assert redrawn_after("seqbayes/scenes/recap.py", "top, 36", "top, 34") == ["recap.summary"]
    assert redrawn_after("seqbayes/paint/raster/fields.py", "= 3.6", "= 3.7") == ["title.open", "recap.summary"]


def test_a_render_that_is_up_to_date_plays_nothing_until_anything_that_it_reads_or_wrote_changes(
    render, desk, monkeypatch
):
    Image.new("RGB", (8, 8), "red").save("logo.png")
    Path("xx.toml").write_text('[labels]\nsubtitle = "Ours"')
    lecture = Lecture.load().only("title").vary({"logo": "logo.png", "language": "xx.toml", "pacing.speed": 50})
    first = seqbayes.render(lecture, quality="tiny")
    with monkeypatch.context() as patch:
        patch.setattr("seqbayes.api.played", None)
        assert seqbayes.render(lecture.vary({}), quality="tiny") == replace(first, redrawn=())
    videos = [first.video.read_bytes()]
    for change in (
        lambda: Image.new("RGB", (8, 8), "blue").save("logo.png"),
        lambda: Path("xx.toml").write_text('[labels]\nsubtitle = "Hers"'),
        lambda: first.video.write_bytes(b"edited"),
        first.video.unlink,
    ):
        change()
        videos.append(render(lecture.vary({}))[1])
        assert videos[-1] == render(lecture.vary({}), folder="cold", cache=False)[1]
    assert len(set(videos)) == 3
    seqbayes.render(lecture.vary({}), quality="tiny", to="gif")
    assert Path("out/prml/title.gif").exists()


def test_damaged_entries_are_drawn_again(render, quick):
    _, video = render(quick)
    shutil.rmtree("out")
    emptied, short, flipped, swapped, other, *_ = sorted(chunks(), key=lambda path: b"lecture.mp4" in path.read_bytes())
    emptied.write_bytes(b"")
    short.write_bytes(short.read_bytes()[:-1])
    flipped.write_bytes((data := flipped.read_bytes())[:-9] + bytes([data[-9] ^ 1]) + data[-8:])
    swapped.write_bytes(other.read_bytes())
    redrawn, again = render(quick)
    assert (len(redrawn), again) == (4, video)
    assert render(quick) == ((), video)


def test_the_cap_removes_what_was_used_longest_ago(render, quick, monkeypatch):
    store = Store(Path(os.environ["SEQBAYES_CACHE"], "pieces"))
    store.folder.mkdir(parents=True)
    for age, key in enumerate(["new", "old", "used"], 1):
        store.put(key, [bytes(400_000)])
        os.utime(store.folder / f"{key}.piece", (0, 1000 - age))
    store.get("used")
    (store.folder / "abandoned.partial").touch()
    os.utime(store.folder / "abandoned.partial", (0, 0))
    (store.folder / "being-written.partial").touch()

    monkeypatch.setenv("SEQBAYES_CACHE_MB", "1")
    render(quick)
    assert [key for key in ("new", "old", "used") if store.get(key)] == ["new", "used"]
    assert [path.stem for path in store.folder.glob("*.partial")] == ["being-written"]
    assert render(quick)[0] == ()


def test_pieces_trimmed_by_another_render_are_drawn_again(render, quick):
    def trim(done, total):
        Store(Path(os.environ["SEQBAYES_CACHE"], "pieces")).trim(0)

    assert render(quick, progress=trim)[1] == render(quick)[1]


def test_two_renders_at_once_share_the_cache_and_the_folder(desk):
    Path("bars.py").write_text(OWN_SCENE)
    with started("render", *OWN, "--jobs", "1") as one, started("render", *OWN, "--jobs", "1") as other:
        assert (one.wait(120), other.wait(120)) == (0, 0)
    assert frames("out/prml")[-1][240, 800, 0] > 250
    assert seqbayes.render(Lecture.load().only("bars.py"), quality="l").redrawn == ()


def test_one_worker_equals_two_and_no_finished_piece_is_kept(quick):
    todo = {beat.id: next(cut(beat, TINY)) for beat in write_film(quick, TINY).beats}
    with Pool(1) as one, Pool(2) as two:
        alone, results = dict(one.encode(todo)), two.encode(todo)
        key, first = next(results)
        shared, unheld = {key: list(first)}, list(first)
        shared.update(next(results) for _ in range(len(todo) - 1))
        assert sys.getrefcount(first) == sys.getrefcount(unheld)
        assert (shared, list(results)) == (alone, [])
