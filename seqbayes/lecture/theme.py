"""The colours of a lecture."""

from pathlib import Path

from seqbayes import resources
from seqbayes.lecture.files import read_toml
from seqbayes.lecture.keys import checked, nest
from seqbayes.lecture.kinds import is_theme_file
from seqbayes.lecture.messages import within
from seqbayes.lecture.schema import Settings


def colors(settings: Settings) -> dict[str, str]:
    """The lecture's own colours, over its theme's, over the dark theme's."""
    return _read("dark") | _read(settings.theme) | settings.colors.model_dump(exclude_none=True)


def _read(theme: str) -> dict[str, str]:
    path = Path(theme) if is_theme_file(theme) else resources.ASSETS / "themes" / f"{theme}.toml"
    with within(f"theme {path}"):
        table = read_toml(path)
        return dict(nest(checked(table if list(table) == ["colors"] else {"colors": table})).get("colors", {}))
