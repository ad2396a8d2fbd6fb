"""Runs a lecturer's own scene file: afresh each time, and with any fault in it given by file and line."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from tempfile import TemporaryDirectory
from traceback import walk_tb
from types import CodeType, ModuleType

from manim import Animation, Mobject, Scene, config, tempconfig
from manim.mobject.svg.svg_mobject import SVG_HASH_TO_MOB_MAP

from seqbayes.errors import LectureError, RenderError
from seqbayes.lecture.messages import listing, unknown
from seqbayes.resources import is_installed, running_own_code


@contextmanager
def own_scene(file: Path, name: str | None) -> Iterator[type[Scene]]:
    """The scene class in a file, with Manim set up as `manim` would be here. Play it inside the `with`."""
    importer, path = _FreshImporter(), sys.path[:]
    sys.meta_path.insert(sys.meta_path.index(PathFinder), importer)
    sys.path.insert(0, str(file.absolute().parent))
    SVG_HASH_TO_MOB_MAP.clear()  # Manim remembers an SVG file by its name
    constructors = {kind: vars(kind).get("__init__") for root in (Mobject, Animation) for kind in _family(root)}
    running = running_own_code.set(True)
    try:
        with tempconfig({}), TemporaryDirectory(prefix="seqbayes-") as media, redirect_stdout(sys.stderr):
            if Path("manim.cfg").is_file():
                config.digest_file("manim.cfg")
            config.media_dir = media  # two renders would race in a shared one
            scene = _scene_in(importer.run(file), file, name)
            if scene.construct is Scene.construct:
                raise LectureError(f"{file}: the scene {scene.__name__} has no method construct.")
            yield scene
    except RenderError:
        raise
    except (Exception, SystemExit) as error:
        raise _located(error, file, importer.modules) from error
    finally:
        running_own_code.reset(running)
        sys.meta_path.remove(importer)
        sys.path[:] = path
        for module in importer.modules:
            sys.modules.pop(module, None)
        for kind, constructor in constructors.items():  # Manim's `set_default` replaces them
            if vars(kind).get("__init__") is constructor:
                continue
            if constructor:
                kind.__init__ = constructor  # type: ignore[method-assign]
            else:
                del kind.__init__


def _family(kind: type[object]) -> Iterator[type[object]]:
    yield kind
    for child in kind.__subclasses__():
        yield from _family(child)


class _FreshLoader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        """Never from bytecode, which misses an edit that keeps the file's size and second."""
        return self.source_to_code(self.get_data(self.path), self.path)


class _FreshImporter:
    """Imports whatever is not installed, and lists it so that it can be forgotten."""

    def __init__(self) -> None:
        self.modules: list[str] = []
        self._loaded = set(sys.modules)

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name.partition(".")[0] in self._loaded:  # a library, wherever it lives
            return None
        spec = PathFinder.find_spec(name, path, target)
        places = spec and ([spec.origin] if spec.origin else list(spec.submodule_search_locations or ()))
        if not spec or not places or is_installed(Path(places[0])):
            return None
        self.modules.append(name)
        if isinstance(spec.loader, SourceFileLoader):
            spec.loader = _FreshLoader(name, spec.loader.path)
        return spec

    def run(self, file: Path) -> ModuleType:
        loader = _FreshLoader(name := f"_own_scene_{id(self)}", str(file.absolute()))
        spec = spec_from_loader(name, loader)
        assert spec
        self.modules.append(name)
        module = sys.modules[name] = module_from_spec(spec)
        loader.exec_module(module)
        return module


def _scene_in(module: ModuleType, file: Path, name: str | None) -> type[Scene]:
    scenes = {key: value for key, value in vars(module).items() if isinstance(value, type) and issubclass(value, Scene)}
    own = {key: scene for key, scene in scenes.items() if scene.__module__ == module.__name__}
    if name:
        if name not in scenes:
            raise LectureError(f"{file}: {unknown('scene class', name, own)}")
        return scenes[name]
    playable = {key: s for key, s in own.items() if not any(s in other.__mro__[1:] for other in own.values())}
    if not playable:
        raise LectureError(f"{file}: it defines no Manim scene.")
    if len(set(playable.values())) > 1:
        raise LectureError(f"{file} has the scenes {listing(playable)}. Name one, as in {file.name}:{min(playable)}.")
    return next(iter(playable.values()))


def _located(error: BaseException, file: Path, modules: list[str]) -> LectureError:
    """At the last line of the lecturer's own code that was reached."""
    places = [
        (frame.f_code.co_filename, line)
        for frame, line in walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__") in modules
    ]
    cause = str(error)
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        places, cause = [(error.filename, error.lineno)], error.msg
    if not isinstance(error, LectureError):
        cause = f"{type(error).__name__}: {cause}".removesuffix(": ")
    elif not places:
        return LectureError(cause)
    place = f"{_nearby(Path(places[-1][0]))}, line {places[-1][1]}" if places else _nearby(file)
    return LectureError(f"{place}: {cause}")


def _nearby(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
