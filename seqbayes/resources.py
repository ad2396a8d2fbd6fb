"""Where the files that ship with the package are."""

import site
import sysconfig
from contextlib import chdir, nullcontext
from contextvars import ContextVar
from importlib import import_module, resources
from pathlib import Path
from types import ModuleType
from typing import Any

ASSETS = Path(str(resources.files("seqbayes.assets")))
SCENES = Path(str(resources.files("seqbayes.scenes")))

running_own_code = ContextVar("running_own_code", default=False)  # true while a lecturer's scene file runs


def names(folder: Path, suffix: str = ".toml") -> list[str]:
    """The presets, themes, languages or scenes in a folder: each is one file."""
    return sorted(path.stem for path in folder.glob(f"[!_]*{suffix}"))


def import_with_manim(name: str) -> ModuleType:
    """Manim reads ./manim.cfg as it is imported. It is nothing to our scenes, and a stranger's may be broken."""
    with chdir(ASSETS) if Path("manim.cfg").exists() else nullcontext():
        return import_module(name)


def built_in_scene(name: str) -> Any:
    """The class in one of our scene files."""
    return getattr(import_with_manim(f"seqbayes.scenes.{name}"), name.capitalize())


def is_installed(path: Path) -> bool:
    """Whether a file belongs to Python, to a library or to us, and not to a lecturer."""
    ours = Path(__file__).parent
    libraries = map(Path, (*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib")))
    return any(map(path.is_relative_to, (*libraries, ours, ours.with_name("seqbayes_core"), SCENES, ASSETS)))
