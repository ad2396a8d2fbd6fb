"""The command line: its arguments and exit status. The work is in `commands`, imported only once they parse."""

import atexit
import gc
import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from io import TextIOWrapper
from pathlib import Path

from seqbayes.errors import LectureError, described, tell


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are small: threads only cost start-up time
    gc.set_threshold(700, 10, 200)  # else a tenth of the start-up goes on searching all of Manim for garbage
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe's encoding may lack a caption's Greek letters
    try:
        from seqbayes import commands

        getattr(commands, f"run_{options.command}")(options)
    except KeyboardInterrupt:
        tell("stopped. The next render resumes from the finished beats.")
        return 130
    except Exception as error:
        tell(described(error))
        return 2 if isinstance(error, LectureError) else 1
    finally:
        atexit.register(gc.freeze)  # or Python's last search for garbage takes a fifth of a second
    return 0


def _parser() -> ArgumentParser:
    changes = ArgumentParser(add_help=False)
    add = changes.add_argument
    add(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="change a setting, as in model.alpha=5; repeatable",
    )
    add("--data", type=Path, metavar="FILE", help="observations from a CSV, TSV, text, xlsx, xls or ods file")
    add("--x", metavar="COLUMN", help="the input's column: its name, or its number from 1")
    add("--t", metavar="COLUMN", help="the target's column")

    lecture = ArgumentParser(add_help=False, parents=[changes])
    add = lecture.add_argument
    add("lecture", nargs="?", metavar="LECTURE", help="a TOML file or a preset (default: ./lecture.toml, else prml)")
    add("--scene", action="append", default=[], metavar="NAME", help="only this scene, or FILE.py[:Class]; repeatable")
    add("--trust", action="store_true", help="run the .py scenes that the lecture file names")
    add("--narrate", action="store_true", help="give the film a voice, as narrate = true does")
    add("-q", "--quality", choices="lmhk", default="h", help="480p15, 720p30, 1080p60 (default) or 2160p60")

    parser = ArgumentParser(prog="seqbayes", description="Lecture animations of sequential Bayesian linear regression.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, *parents: ArgumentParser) -> ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, parents=parents, allow_abbrev=False)

    add = command("render", "render the film, and slides of it", lecture).add_argument
    add("--to", action="append", metavar="FORMATS", help="any of mp4,clips,pptx,html,gif,pdf,handout (default: mp4)")
    add("-o", "--output", type=Path, metavar="DIR", help="default: out/<lecture name>")
    add("--jobs", type=int, metavar="N", help="worker processes (default: one a core, at most 16)")
    add("--no-cache", action="store_true", help="neither read nor write the cache")
    add("--idle", action="store_true", help="also write clips, with loops of wandering samples to talk over")
    add("--watch", action="store_true", help="render again whenever the lecture's files are saved")

    add = command("studio", "open a page on which to change the lecture, or to play with it live", lecture).add_argument
    add("--port", type=int, default=0, metavar="N", help="on 127.0.0.1 (default: any that is free)")
    add("--no-browser", action="store_true", help="only print the address")

    add = command("still", "save a beat's last frame, or a sheet of all beats", lecture).add_argument
    add("--beat", metavar="ID", help="as `seqbayes list LECTURE` names it")
    add("--panel", metavar="PLOT", help="only weights, data or variance, on a transparent ground")
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="ending in .png, .svg or .pdf")

    add = command("table", "print the posterior after each observation", lecture).add_argument
    add("--at", action="append", default=[], type=float, metavar="X", help="also predict at this x; repeatable")
    add("--format", choices=("text", "csv", "json"), default="text")

    add = command("init", "write a commented lecture file to edit", changes).add_argument
    add("preset", nargs="?", metavar="PRESET", help="start from this preset, not from the defaults")
    add("-o", "--output", type=Path, default=Path("lecture.toml"), metavar="FILE")
    add("--wording", type=Path, metavar="FILE", help="write the English wording instead, to translate; as in de.toml")

    command("list", "list the presets and scenes, or a lecture's beats with their times", lecture)
    return parser
