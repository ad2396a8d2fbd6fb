"""The manual's commands and lecture files work as written, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest
from studios import linked

from seqbayes import Lecture, plan
from seqbayes.lecture.lecture import presets
from seqbayes.resources import SCENES, names

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in (ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md")))}
HURRIED = ["-q", "l", "--set", "pacing.speed=100", "--set", "voice.speed=2"]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page].read_text(encoding="utf-8"), re.DOTALL)


def commands(page):
    return [line for block in blocks(page, "sh") for line in block.splitlines() if line.startswith("seqbayes ")]


@pytest.fixture
def reader(desk):
    """A folder with the files that the manual tells its reader to save, or takes them to have."""
    Path("springs.csv").write_text(*blocks("tutorial.md", "csv"))
    Path("springs.toml").write_text(*blocks("tutorial.md", "toml"))
    Path("cars.csv").write_text("rownames,speed,dist\n1,4,3\n2,9,17\n3,15,40\n4,22,71\n")
    for block in blocks("python.md", "python"):
        if named := re.match(r"# (\w+\.py)\n", block):
            Path(named[1]).write_text(block)


@pytest.mark.parametrize("command", [command for page in PAGES for command in commands(page)])
def test_commands(command, reader, cli, studio):
    arguments = shlex.split(command, comments=True)[1:]
    if arguments[0] == "studio":
        with linked(studio(*arguments[1:]).address) as link:
            link.send("view", view="prepare", height=480)
            assert link.until("picture")["data"]
        return
    printed = cli(*arguments, *(HURRIED if arguments[0] in ("render", "still") else []))
    assert printed.strip()
    if arguments[0] in ("render", "still", "init"):
        assert all(Path(line).exists() for line in printed.splitlines())


@pytest.mark.parametrize("text", [block for page in PAGES for block in blocks(page, "toml")])
def test_lecture_files(text, reader):
    Path("example.toml").write_text(text, encoding="utf-8")
    assert plan(Lecture.load("example.toml", trust=True), "l").beats


@pytest.mark.parametrize("page", PAGES)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page].read_text(encoding="utf-8")):
        path = PAGES[page].parent / target if target else PAGES[page]
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_every_scene_and_preset_has_a_picture_and_the_gallery_is_small():
    text = PAGES["scenes.md"].read_text(encoding="utf-8")
    assert all(f"gallery/{name}.webp" in text for name in (*presets(), *names(SCENES, ".py")))
    assert sum(path.stat().st_size for path in (ROOT / "docs" / "gallery").iterdir()) < 6e6
