"""The captions as WebVTT subtitles, one cue a beat."""

from html import escape
from pathlib import Path

from seqbayes.export.manifest import Manifest
from seqbayes.export.text import one_line


def write(manifest: Manifest, folder: Path) -> None:
    blocks, start = ["WEBVTT"], 0
    for beat in manifest.beats:
        end = start + beat.frames
        if caption := one_line(beat.caption):
            times = f"{_clock(start, manifest.fps)} --> {_clock(end, manifest.fps)}"
            blocks.append(f"{beat.id}\n{times}\n{escape(caption, quote=False)}")
        start = end
    (folder / "lecture.vtt").write_text("\n\n".join(blocks) + "\n", encoding="utf-8", newline="\n")


def _clock(frame: int, fps: int) -> str:
    seconds, milliseconds = divmod(frame * 1000 // fps, 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{milliseconds:03}"
