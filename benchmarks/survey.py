"""Time each feature through each way of calling it, on a small input and a large one, to find the worst gap.

The arguments are words that a row's name must hold, one of them; by default every row is measured.
"""

import json
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from measure import HERE, Run, folder, python, seqbayes, write_large

SCENES = ("question", "update", "predictive", "proof", "compare", "choose", "kernel", "evidence", "noise")
LECTURES = {
    "small": 'seed = 5\npacing.hold = 0\nmodel = { basis = "sigmoid", size = 5 }\ndata = { truth = "sine", n = 12 }\n',
    "large": 'pacing.hold = 0\nmodel = { basis = "fourier", size = 31 }\nview.curves = 500\n'
    'data = { file = "large.csv", x = "x", t = "t", where = { group = "a" } }\n',
}
LECTURES["50 scenes"] = LECTURES["small"] + "".join(
    f'[[scene]]\nname = "{SCENES[k % len(SCENES)]}"\nseed = {k}\n' for k in range(50)
)
_COMMANDS = {
    "list": ["list", "lecture.toml"],
    "table": ["table", "--set", "data.n=20000", "--format", "csv"],
    "still, SVG": ["still", "--beat", "update.posterior-2", "-o", "still.svg"],
    "still, PDF of all beats": ["still", "-o", "still.pdf"],
    "handout": ["render", "--scene", "title", "-q", "l", "--to", "handout"],
}
_PYTHON = {
    "plan": "seqbayes.plan(lecture)",
    "20 stills as SVG": "[seqbayes.save_still(lecture, 'a.svg', b.id) for b in seqbayes.plan(lecture).beats[:20]]",
    "render": "seqbayes.render(lecture.only('kernel'), quality='m')",
}


def _place(lecture: str, row: str) -> Path:
    place = folder((lecture, row))
    (place / "lecture.toml").write_text(LECTURES[lecture], encoding="utf-8")
    if lecture == "large":
        write_large(place / "large.csv")
    return place


def _from_python(code: str, place: Path) -> Run:
    return python(place, "-c", f"import seqbayes; lecture = seqbayes.Lecture.load(); {code}")


def _under_manim(scene: str, place: Path) -> Run:
    return python(place, "-m", "manim", "--silent", "-qm", HERE.parent / "scenes" / f"{scene}.py")


def _in_the_studio(place: Path) -> Run:
    run = python(place, HERE / "studio.py", "6")
    found = json.loads(run.output)
    detail = (
        f"first {found['first']:.1f} s, slowest change {max(found['settings']):.2f} s, {found['drag']:.0f} frames/s"
    )
    return run._replace(output=detail)


def _rows(lecture: str) -> Iterator[tuple[str, Callable[[Path], Run]]]:
    for name, arguments in _COMMANDS.items():
        yield f"command: {name}", lambda place, arguments=arguments: seqbayes(place, *arguments)
    for name, code in _PYTHON.items():
        yield f"Python: {name}", partial(_from_python, code)
    for scene in () if lecture == "50 scenes" else SCENES[4:]:
        yield f"command: {scene}, 720p30", lambda place, scene=scene: seqbayes(place, "render", "--scene", scene, "-qm")
        yield f"manim: {scene}, 720p30", partial(_under_manim, scene)
    yield "studio", _in_the_studio


def main(words: list[str]) -> None:
    for lecture in LECTURES:
        for name, measure in _rows(lecture):
            if not words or any(word in f"{lecture}, {name}" for word in words):
                run = measure(_place(lecture, name))
                figures = run.output if name == "studio" else f"{run.seconds:.1f} s, {run.megabytes:.0f} MB"
                print(f"{lecture:10} {name:36} {figures}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
