"""Imports run one way."""

import ast
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest
from running import run

ROOT = Path(__file__).parents[1]
LAYERS = [  # lowest first
    *(
        "errors resources children",
        "store",
        "paint",
        "latex",
        "lecture",
        "wording",
        "visuals",
        "story",
        "sound",
        "mobjects",
        "stage",
    ),
    *(
        "sets",
        "passages",
        "handout",
        "export",
        "video",
        "planning",
        "receipts",
        "api watching",
        "__init__",
        "studio",
        "commands",
        "cli",
        "__main__",
    ),
]
RANK = {part: rank for rank, layer in enumerate(LAYERS) for part in layer.split()}


def sources(folder):
    return sorted(path.relative_to(ROOT).as_posix() for path in (ROOT / folder).rglob("*.py"))


def imports(source):
    """Everything that a file imports, in functions too, as tuples such as ("seqbayes", "paint", "mark", "Mark")."""
    package, found = ".".join(Path(source).parent.parts), set()
    for node in ast.walk(ast.parse((ROOT / source).read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            found |= {f"{module}.{alias.name}" for alias in node.names}
    return {tuple(name.split(".")) for name in found}


def libraries(source):
    return {name[0] for name in imports(source)} - sys.stdlib_module_names


def parts(source):
    """The layers that a file imports. The package's own names, such as `Lecture`, are those of `__init__`."""
    inside = {name[1] for name in imports(source) if name[0] == "seqbayes" and name[1:]}
    return {part if part in (*RANK, "scenes") else "__init__" for part in inside}


@pytest.mark.parametrize("source", sources("seqbayes_core"))
def test_the_core_needs_only_numpy_and_scipy(source):
    assert libraries(source) <= {"numpy", "scipy", "threadpoolctl", "seqbayes_core"}


def test_no_layer_imports_a_higher_one_or_a_scene():
    faults = []
    for source in sources("seqbayes"):
        own = Path(source).with_suffix("").parts[1]
        allowed = {part for part, rank in RANK.items() if rank <= RANK[own]}
        if own in ("export", "video"):  # they never wait for Manim
            allowed -= {"mobjects", "stage", "sets", "passages", "handout"}
        if own == "export":  # it reads the finished film
            allowed -= {"paint", "wording", "visuals", "story"}
        faults += [(source, part) for part in parts(source) - allowed]
    assert faults == []


@pytest.mark.parametrize("source", sources("scenes"))
def test_a_scene_stands_on_the_package_and_never_on_another_scene(source):
    assert libraries(source) <= {"manim", "numpy", "scipy", "seqbayes", "seqbayes_core"}
    assert "scenes" not in parts(source)


def test_manim_is_imported_in_four_layers():
    users = {Path(source).parts[1] for source in sources("seqbayes") if "manim" in libraries(source)}
    assert users == {"mobjects", "stage", "sets", "passages"}


def test_shapes_and_visuals_know_no_rasteriser():
    files = [source for folder in ("paint", "visuals", "story") for source in sources(f"seqbayes/{folder}")]
    users = {source for source in files if any(name[:3] == ("seqbayes", "paint", "raster") for name in imports(source))}
    assert users and all(source.startswith("seqbayes/paint/raster/") for source in users)


def test_the_optimiser_and_manim_are_imported_only_when_they_are_needed():
    table = "import sys, seqbayes.cli; seqbayes.cli.main(['table', 'prml']); print(*sys.modules)"
    modules = run(sys.executable, "-c", table).stdout.split()
    assert "scipy.linalg" in modules and "scipy.optimize" not in modules and "manim" not in modules


def test_neither_workers_nor_tables_wait_for_manim():
    done = run(sys.executable, "-c", "import sys, seqbayes.video.encode, seqbayes.commands; print(*sys.modules)")
    assert "av" in done.stdout.split() and "manim" not in done.stdout.split()
