"""Where the files that ship with the package are."""

from importlib import resources
from pathlib import Path

ASSETS = Path(str(resources.files("seqbayes.assets")))
SCENES = Path(str(resources.files("seqbayes.scenes")))


def names(folder: Path, suffix: str = ".toml") -> list[str]:
    """The presets, themes, languages or scenes in a folder: each is one file."""
    return sorted(path.stem for path in folder.glob(f"[!_]*{suffix}"))
