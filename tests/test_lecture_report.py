"""The table of numbers, the file that `init` writes, and the reference that describes it."""

import csv
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.integrate import quad

from seqbayes.cli import main
from seqbayes.errors import LectureError
from seqbayes.lecture.lecture import Lecture, presets
from seqbayes.lecture.report import table
from seqbayes.lecture.settings.keys import fields, takes
from seqbayes.lecture.settings.template import write_template

# The mean and (S₀₀, S₀₁, S₁₁) after each of the six points, as computed by R 4.2.2.
FROM_R = [
    ([0.2149914350858424, 0.1705730007036479], [3.8780807827508106, -4.85709642588625, 6.146406894118217]),
    ([-0.15249651520707957, 0.6326005323812773], [0.021268893264139933, -0.008084979322958773, 0.04994362791745958]),
    ([-0.2957630017031875, 0.7606513764314207], [0.013338360060577445, -0.000996709795867018, 0.04360816930464807]),
    ([-0.35147711658311076, 0.7380277214781003], [0.010113480794292355, -0.0023062263509409596, 0.04307641804625503]),
    ([-0.37360502828270364, 0.6496788196630457], [0.009210953246354663, -0.005909698689435334, 0.028689031285634433]),
    ([-0.34261219470055504, 0.5936478915582022], [0.006770525048900012, -0.0014977285314251916, 0.020712775030492653]),
]


def test_six_points_match_r():
    report = json.loads(table(Lecture.load("six-points").problem, [], "json"))
    assert list(report) == ["x", "t", "alpha", "beta", "steps"]
    assert (report["alpha"], report["beta"], [step["n"] for step in report["steps"]]) == (0.1, 25, list(range(7)))
    for step, (mean, (a, b, c)) in zip(report["steps"], [([0, 0], [10, 0, 10]), *FROM_R], strict=True):
        assert_allclose(step["mean"], mean, rtol=0, atol=1e-12)
        assert_allclose(step["covariance"], [[a, b], [b, c]], rtol=0, atol=1e-12)


def test_every_format_reports_in_the_users_units():
    x, t, at = np.array([10.0, 20, 50]), np.array([300.0, 500, 1300]), np.array([30.0, 70])
    changes = {"data.points": np.column_stack([x, t]), "model": {"standardize": True, "noise_sd": 50, "alpha": 1}}
    problem = Lecture.load("prml").vary(changes).problem

    def kernel(a, b):  # the same model as a Gaussian process, in the user's units
        return t.var() * (1 + np.outer(a - 30, b - 30) / 20**2)

    gain = kernel(at, x) @ np.linalg.inv(kernel(x, x) + 2500 * np.eye(3))
    mean, variance = t.mean() + gain @ (t - t.mean()), 2500 + np.diag(kernel(at, at) - gain @ kernel(x, at))
    report = json.loads(table(problem, at, "json"))
    assert (report["x"], report["t"], report["beta"]) == (x.tolist(), t.tolist(), pytest.approx(1 / 2500))
    assert_allclose([report["steps"][3][f"predictive_{name}"] for name in ("mean", "variance")], [mean, variance])
    last = list(csv.DictReader(table(problem, at, "csv").splitlines()))[-1]
    assert float(last["mean_scaled_w1"]) == report["steps"][3]["mean"][1]
    assert float(last["predictive_variance(70)"]) == pytest.approx(variance[1])
    evidence = stats.multivariate_normal.logpdf(t, [t.mean()] * 3, kernel(x, x) + 2500 * np.eye(3))
    assert [report["steps"][3]["log_evidence"], float(last["log_evidence"])] == pytest.approx([evidence] * 2)
    assert table(problem, at, "text").split()[-5:] == [f"{value:.6g}" for value in (*mean, *variance, evidence)]


@pytest.mark.parametrize("weight", [4, 1])
def test_the_noise_scenes_table_is_that_of_a_multivariate_t(capsys, weight):
    options = ["table", "six-points", "--scene", "noise", "--at", "0.3", "--set", f"model.noise_weight={weight}"]
    assert main([*options, "--format", "json"]) == 0
    report = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
    x, t = np.append(report["x"], 0.3), np.array(report["t"])
    joint = 10 * (1 + np.outer(x, x)) + 0.04 * np.eye(7)

    def density(value):
        return stats.multivariate_t.pdf([*t, value], shape=joint, df=weight)

    total, first, second = (quad(lambda v, k=k: v**k * density(v), -np.inf, np.inf, epsabs=0)[0] for k in range(3))
    step, known = report["steps"][6], json.loads(table(Lecture.load("six-points").problem, [0.3], "json"))["steps"][6]
    variance = second / total - (first / total) ** 2
    assert [step["log_evidence"], *step["predictive_variance"]] == pytest.approx([np.log(total), variance])
    assert step["mean"] == known["mean"] and report["noise_weight"] == weight
    assert_allclose(step["covariance"], np.array(known["covariance"]) * variance / known["predictive_variance"][0])
    assert_allclose(np.square(step["coefficients"]["sd"]), np.diag(step["covariance"]))
    assert [None in step["predictive_variance"] for step in report["steps"]] == [weight + n <= 2 for n in range(7)]
    assert main([*options, "--format", "csv"]) == 0
    last = list(csv.DictReader(capsys.readouterr().out.splitlines()))[-1]
    assert [float(last["predictive_variance(0.3)"]), float(last["sd_w1"]) ** 2] == pytest.approx(
        [variance, step["covariance"][1][1]]
    )


@pytest.mark.parametrize("at", [np.nan, np.inf, 1e300])
def test_an_impossible_x_is_refused(at):
    with pytest.raises(LectureError, match="--at"):
        table(Lecture.load("prml").problem, [at], "json")


def test_the_table_needs_no_slow_import():
    code = "import sys, seqbayes.lecture.report, seqbayes.lecture.lecture; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"manim", "scipy.optimize", "pandas", "python_calamine"} & set(loaded)


@pytest.mark.parametrize("preset", presets())
def test_the_template_plays_as_its_preset_and_is_never_overwritten(tmp_path, preset):
    path = tmp_path / "lecture.toml"
    write_template(preset, path)
    written, original = ([(name, p.settings) for name, p in Lecture.load(source).scenes] for source in (path, preset))
    assert written == original
    path.write_text("# mine")
    with pytest.raises(LectureError, match="already exists"):
        write_template(preset, path)
    assert path.read_text() == "# mine"


@pytest.mark.parametrize("preset", ["prml", "six-points"])
def test_changing_only_the_basis_in_the_template_brings_its_own_size(tmp_path, preset):
    write_template(preset, path := tmp_path / "lecture.toml")
    text = re.sub(r'(?m)^(# )?basis = "polynomial"', 'basis = "fourier"', path.read_text(encoding="utf-8"))
    path.write_text(text, encoding="utf-8")
    assert Lecture.load(path).problem.prior.size == 7


def test_the_template_shows_every_setting(tmp_path):
    write_template("prml", tmp_path / "lecture.toml")
    text = (tmp_path / "lecture.toml").read_text(encoding="utf-8")
    for key in fields():
        assert re.search(rf"^(# )?({key.rpartition('.')[2]} = |\[+{key}\])", text, re.MULTILINE), key


@pytest.mark.parametrize("key", fields())
def test_each_example_in_the_template_is_valid(tmp_path, monkeypatch, key):
    monkeypatch.chdir(tmp_path)
    Path("data.csv").write_text(
        "name,1,2,4\nPeru,2,5,4\n" if key == "data.row" else "x,t,species,age\n1,2,Adelie,30\n3,5,Adelie,40\n"
    )
    (example,) = fields()[key].examples
    lecture = Lecture.load("prml").vary({key: example})
    if key != "data.date_format":  # these x are not dates
        settings = (lecture if key == "data.points" else lecture.with_data("data.csv")).problem.settings
        stated = settings.model_dump(exclude_unset=True)
        section, _, name = key.rpartition(".")
        assert name in (stated[section] if section else stated)


def test_the_reference_lists_the_schema():
    text = (Path(__file__).parents[1] / "docs" / "lecture-file.md").read_text(encoding="utf-8")
    listed = dict(re.findall(r"^\| `([\w.]+)` \| (.*?) \|.*\|.*\|$", text, re.MULTILINE))
    assert {key: words.replace("`", "") for key, words in listed.items()} == {
        key: takes(field) for key, field in fields().items()
    }
