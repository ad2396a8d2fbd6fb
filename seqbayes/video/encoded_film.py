"""A film's beats as encoded video: rendered where the cache lacks them, joined without re-encoding."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import av
from PIL.Image import Image

from seqbayes.errors import RenderError
from seqbayes.export.manifest import Entry, Manifest
from seqbayes.story.beat import Beat
from seqbayes.story.film import Film
from seqbayes.video.chunk import Chunk, chunks
from seqbayes.video.encode import encode
from seqbayes.video.pool import Pool
from seqbayes.video.still import picture
from seqbayes.video.store import Store
from seqbayes.visuals.fingerprint import Fingerprints

if TYPE_CHECKING:
    from av.container.core import Chapter

Progress = Callable[[int, int], None]  # frames drawn, and frames to draw


class EncodedFilm:
    """The `RenderedFilm` that exporters read."""

    def __init__(self, film: Film, store: Store, *, drawn: Store | None = None, idle: bool = False) -> None:
        """`drawn` holds the video of what Manim drew, which is never cached."""
        self.film, self._store, self._drawn = film, store, drawn
        loops = film.loops if idle else ()
        prints = Fingerprints()
        self.keys: dict[str, list[str]] = {}
        self._chunks: dict[str, Chunk] = {}
        for beat in (*film.beats, *loops):
            keys = self.keys[beat.id] = []
            for chunk in chunks(beat, film.quality):
                if isinstance(chunk, Chunk):
                    keys.append(prints.key(chunk))
                    self._chunks[keys[-1]] = chunk
                else:
                    keys += chunk.chunks
        width, height, fps = film.quality
        beats, idles = (tuple(map(_entry, some)) for some in (film.beats, loops))
        self.manifest = Manifest(film.title, film.language, film.background, fps, width, height, beats, idles)

    def render(self, pool: Pool, progress: Progress | None = None) -> list[str]:
        """Encode what the store lacks. Returns the ids of the beats that were drawn, in whole or in part."""
        missing = {key: chunk for key, chunk in self._chunks.items() if self._store.get(key) is None}
        done, total = 0, sum(chunk.moving for chunk in missing.values())
        if progress and missing:
            progress(done, total)
        for key, packets in pool.encode(missing):
            self._store.put(key, packets)
            done += missing[key].moving
            if progress:
                progress(done, total)
        cached = self._chunks.keys() - missing
        return [beat_id for beat_id, keys in self.keys.items() if not cached.issuperset(keys)]

    def write_video(self, beats: Sequence[Entry], path: Path) -> None:
        width, height, fps = self.film.quality
        tick = Fraction(1, fps)
        name = str(path.absolute())  # FFmpeg takes what stands before a colon in a relative path for a protocol
        with av.open(name, "w", format="mp4", container_options={"movflags": "+faststart"}) as container:
            stream = container.add_mux_stream("h264", fps, width=width, height=height, time_base=tick)
            if len(chapters := _chapters(beats, tick)) > 1:
                container.set_chapters(chapters)
            frame = 0
            for key in (key for beat in beats for key in self.keys[beat.id]):
                for index, data in enumerate(self._packets(key)):
                    packet = av.Packet(data)
                    packet.stream, packet.time_base, packet.is_keyframe = stream, tick, index == 0
                    packet.pts, packet.dts, packet.duration = frame, frame, 1
                    container.mux_one(packet)
                    frame += 1

    def first_frame(self, beat: Entry) -> Image:
        return picture(self.film.beat(beat.id), 0, self.film.quality)

    def last_frame(self, beat: Entry) -> Image:
        return picture(self.film.beat(beat.id), -1, self.film.quality)

    def _packets(self, key: str) -> list[bytes]:
        if key in self._chunks:  # another render may have trimmed it from the cache since it was checked
            return self._store.get(key) or encode(self._chunks[key])
        if not (packets := self._drawn and self._drawn.get(key)):
            raise RenderError("The temporary video of what Manim drew has gone. Render again.")
        return packets


def _entry(beat: Beat) -> Entry:
    return Entry(beat.id, beat.scene, beat.chapter, beat.frames, beat.caption, beat.notes, beat.starts_slide)


def _chapters(beats: Sequence[Entry], tick: Fraction) -> "list[Chapter]":
    chapters: list[Chapter] = []
    start = 0
    for (_, title), scene in groupby(beats, lambda beat: (beat.scene, beat.chapter)):
        end = start + sum(beat.frames for beat in scene)
        chapters.append(
            {"id": len(chapters), "start": start, "end": end, "time_base": tick, "metadata": {"title": title}}
        )
        start = end
    return chapters
