"""The wheel: what it installs, and that it works away from the checkout."""

import os
import shutil
import site
import sys
import zipfile
from pathlib import Path

from running import QUICK, frames, run

ROOT = Path(__file__).parents[1]
PLACES = {
    "seqbayes": "seqbayes",
    "seqbayes_core": "seqbayes_core",
    "scenes": "seqbayes/scenes",
    "assets": "seqbayes/assets",
}


def test_a_wheel_is_complete_and_renders_beside_a_lecturers_own_modules(desk, tmp_path):
    source, installed, expected = tmp_path / "source", tmp_path / "installed", set()
    for name, place in PLACES.items():
        folder = shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__", ".*"))
        expected |= {f"{place}/{path.relative_to(folder).as_posix()}" for path in folder.rglob("*") if path.is_file()}
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    built = run(sys.executable, "-c", "from setuptools.build_meta import build_wheel; build_wheel('dist')", cwd=source)
    assert built.returncode == 0, built.stderr
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
        wheel.extractall(installed)

    for name in ("scenes.py", "assets.py"):
        Path(name).write_text("raise SystemExit('this belongs to the lecturer')")
    # With -S the dependencies are on the path, but the hook that finds the checkout is not.
    path = os.pathsep.join([str(installed), *site.getsitepackages()])
    done = run(
        sys.executable, "-S", "-m", "seqbayes", "render", *QUICK, "--jobs", "1", env=os.environ | {"PYTHONPATH": path}
    )
    assert done.returncode == 0, done.stderr
    assert frames("out/prml")[-1].std() > 10
